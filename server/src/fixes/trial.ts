import type { Assessment } from '../analysis/assessment';
import type { Consumer } from '../clients/consumer';
import type { ProjectSettings } from '../config/project-settings';
import type { Edit } from '../text/edit';
import type { Source } from '../text/source';
import type { FixContext } from './fix';

export interface TrialState extends FixContext {
  assessment: Assessment;
  /** The consumer itself, under the other profiles where it differs. */
  variants: readonly Consumer[];
  settings: ProjectSettings;
  /** pollwise.yaml, which is empty where there is none. */
  settingsFile: Source;
}

/** A project that is edited on trial, so that an edit can build on the one before, and its effect be checked. */
export interface Trial {
  now(): TrialState;
  edit(edits: Edit[]): void;
}

/** Why a change cannot be written, as a sentence. */
export class CannotChange extends Error {}

/** The other consumers whose figure the edits have changed. */
export function alsoChanged(
  before: FixContext,
  after: FixContext,
  figureOf: (consumer: Consumer) => number | undefined,
): Consumer[] {
  const keyOf = (each: Consumer): string =>
    JSON.stringify([each.site.source.path, each.group.value, each.topics, figureOf(each)]);
  const known = new Set(before.others.map(keyOf));
  return after.others.filter((each) => !known.has(keyOf(each)));
}
