import type { Run } from '../program/interpreter/run';
import { marksOf } from '../program/marks';
import { force, type Value } from '../program/values';
import { mentionsIn } from '../program/walk';
import { unitOf } from '../program/written';
import type { Site } from '../text/source';

/** Looks for calls that a trace of the handler would not come to. */

export const fileMentions = (run: Run, home: Site, names: readonly string[]): boolean =>
  names.some((name) => home.source.text.includes(name) && mentionsIn(unitOf(run, home), name).length > 0);

/** The texts of the application's files of these kinds that have a word. */
export function textsWith(run: Run, word: string, extensions: readonly string[]): string[] {
  const { program, modules } = run.application;
  return program.workspace
    .mentioning(word, { extensions, modules })
    .map((path) => program.workspace.source(path)?.text ?? '');
}

/** Whether a group's id differs at each start, so that no commit would ever be read. */
export const isThrowaway = (group: Value | undefined): boolean =>
  group !== undefined && marksOf([force(group)]).fresh === true;
