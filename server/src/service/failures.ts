import type { Consumer } from '../clients/consumer';
import { Unreadable } from '../languages/syntax';
import { messageOf } from '../text/errors';
import type { SkippedFile } from './report';

export function failureOf(path: string, error: unknown): SkippedFile {
  if (error instanceof Unreadable) return { path, reason: error.message };
  if (error instanceof RangeError && error.message.includes('call stack'))
    return { path, reason: 'its code, or code that it calls, is nested too deeply to follow' };
  return { path, reason: `Pollwise failed on it: ${messageOf(error)}`, internal: true };
}

/** Keeps what goes wrong in one part of a check, so that the other parts are still done. */
export class Failures {
  readonly all: SkippedFile[] = [];

  /** Nothing where the work fails. `part` names what is then left unchecked in the file. */
  attempt<T>(path: string, part: () => string, work: () => T[]): T[] {
    try {
      return work();
    } catch (error) {
      const failure = failureOf(path, error);
      this.all.push({ ...failure, reason: `${failure.reason} (${part()})`, partly: true });
      return [];
    }
  }

  about<T>({ site }: Pick<Consumer, 'site'>, work: () => T[], rule?: string): T[] {
    const part = (): string =>
      `${rule ? `${rule}, for ` : ''}the consumer on line ${site.source.position(site.start).line + 1}`;
    return this.attempt(site.source.path, part, work);
  }
}

/** Hears of a failure in what is worked out only after a report, such as a fix. */
export type OnFailure = (path: string, error: unknown) => void;

/** With nobody to hear of it, a failure is thrown. */
export function guarded<T>(path: string, work: () => T, instead: T, onFailure: OnFailure | undefined): () => T {
  return () => {
    try {
      return work();
    } catch (error) {
      if (!onFailure) throw error;
      onFailure(path, error);
      return instead;
    }
  };
}
