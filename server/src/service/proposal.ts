// What a change to a plan comes to: the lines that differ, to be shown and to be written.
import { posix } from 'node:path';
import { diffArrays } from 'diff';
import type { Preview } from '../budget/plan';
import type { Edit } from '../text/edit';
import type { Source } from '../text/source';
import type { Proposal } from './report';

/** A file as it is, and its text after the change. */
export interface Rewrite {
  source: Source;
  isNew: boolean;
  text: string;
}

const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? [];
const withoutEnd = (line: string): string => line.replace(/[\r\n]+$/, '');

function hunksOf({ source, text }: Rewrite): Omit<Preview['hunks'][number], 'file'>[] {
  const hunks: ReturnType<typeof hunksOf> = [];
  let line = 1;
  for (const { added, removed, value } of diffArrays(linesOf(source.text), linesOf(text))) {
    const last = hunks.at(-1);
    if (added || removed) {
      const hunk = last && last.line + last.before.length === line ? last : { line, before: [], after: [] };
      if (hunk !== last) hunks.push(hunk);
      (added ? hunk.after : hunk.before).push(...value);
    }
    if (!added) line += value.length;
  }
  return hunks;
}

export function proposalOf(root: string, rewrites: Rewrite[], remarks: string[]): Proposal {
  const all = rewrites.flatMap((rewrite) => hunksOf(rewrite).map((hunk) => ({ ...rewrite, ...hunk })));
  if (all.length === 0) return refused('The source says this already.');
  const hunks = all.map(({ source, line, before, after }) => ({
    file: posix.relative(`/${root}`, `/${source.path}`),
    line,
    before: before.map(withoutEnd),
    after: after.map(withoutEnd),
  }));
  const edits = all.map(({ source, isNew, line, before, after }): Edit => {
    const start = source.offset({ line: line - 1, character: 0 });
    const site = { source, start, end: start + before.join('').length };
    return { site, text: after.join(''), creates: isNew || undefined };
  });
  return { preview: { hunks, remarks }, edits };
}

export const refused = (problem: string): Proposal => ({ preview: { hunks: [], remarks: [], problem }, edits: [] });
