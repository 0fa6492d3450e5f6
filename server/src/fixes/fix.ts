import type { Consumer, Remedy } from '../clients/consumer';
import type { Edit } from '../text/edit';
import { capitalised } from '../text/names';

export interface Fix {
  title: string;
  /** `safe` keeps behaviour (`--fix`); `unsafe` lowers the batch (`--fix --unsafe`); `manual` needs a person. */
  safety: 'safe' | 'unsafe' | 'manual';
  edits: Edit[];
}

/** A fix, if its edits could be written. */
export const fixOf = (title: string, edits: Edit[] | undefined, safety: Fix['safety'] = 'manual'): Fix[] =>
  edits ? [{ title, safety, edits }] : [];

export const fixesOf = (remedies: readonly Remedy[] = []): Fix[] =>
  remedies.flatMap(({ title, edits, keepsBehaviour }) =>
    fixOf(capitalised(title), edits, keepsBehaviour ? 'safe' : 'manual'),
  );

/** What a fix may need to know beyond its own consumer. */
export interface FixContext {
  /** Every other consumer in the workspace. */
  others: readonly Consumer[];
}
