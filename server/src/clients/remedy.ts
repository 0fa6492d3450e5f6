import type { Edit } from '../text/edit';
import type { Remedy } from './consumer';

/** A remedy that changes behaviour, if all of its parts could be written. */
export const remedyOf = (title: string, ...parts: (Edit[] | undefined)[]): Remedy[] =>
  parts.every((part) => part !== undefined) ? [{ title, keepsBehaviour: false, edits: parts.flat() }] : [];
