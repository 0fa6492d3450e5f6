import type { Program } from '../program/program';
import type { Edit } from '../text/edit';

/** The fixes whose every edit can be written in its file's language. */
export function respelled<F extends { edits: Edit[] }>(program: Program, fixes: readonly F[]): F[] {
  return fixes.flatMap((fix) => {
    const edits = fix.edits.map((edit) => {
      const writer = program.languageOf(edit.site.source.path)?.writer;
      return writer?.fromJava ? writer.fromJava(edit) : edit;
    });
    return edits.every((edit) => edit !== undefined) ? { ...fix, edits } : [];
  });
}
