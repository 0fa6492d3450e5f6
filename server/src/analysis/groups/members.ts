import type { Consumer } from '../../clients/consumer';

/** A consumer among others with its group id. */
export interface Member {
  consumer: Consumer;
  /** Its bootstrap servers, as far as they are known. They are dear to work out. */
  servers(): string[];
}
