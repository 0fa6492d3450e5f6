// Tries a change by laying edited text over the project's files, which is taken off again before anyone can see it.
import type { Change } from '../budget/plan';
import { makeChange } from '../fixes/change';
import { CannotChange, type TrialState } from '../fixes/trial';
import { applyEdits, type Edit } from '../text/edit';
import type { Analysis } from './analysis';
import { proposalOf, refused, type Rewrite } from './proposal';
import type { Proposal } from './report';

/** `unsaved` is the text that lies over files already, and `now` analyses the project as it then stands. */
export function tryChange(
  analysis: Analysis,
  unsaved: ReadonlyMap<string, string>,
  now: () => TrialState,
  change: Change,
): Proposal {
  const rewrites = new Map<string, Rewrite>();
  const edit = (edits: Edit[]): void => {
    for (const [path, text] of applyEdits(edits)) {
      const source = edits.find(({ site }) => site.source.path === path)?.site.source;
      const first = rewrites.get(path) ?? (source && { source, isNew: !analysis.named.source(path) });
      if (first) rewrites.set(path, { ...first, text });
      analysis.setText(path, text);
    }
  };
  try {
    const remarks = makeChange({ now, edit }, change);
    return proposalOf(analysis.workspace.root, [...rewrites.values()], remarks);
  } catch (error) {
    if (error instanceof CannotChange) return refused(error.message);
    throw error;
  } finally {
    for (const path of rewrites.keys()) analysis.setText(path, unsaved.get(path));
  }
}
