import type { Files } from '../../support/check';

/** What is laid over an example when an instance of it starts. */
export interface StartOptions {
  /** Consumer settings that win over the example's: Kafka's keys, or the options of KafkaJS's `consumer()`. */
  settings?: Record<string, unknown>;
  /** The same for its producers. */
  producer?: Record<string, unknown>;
  /** Java system properties, which Spring reads too. */
  properties?: Record<string, unknown>;
  env?: Record<string, string>;
  /** `false` leaves the client's own defaults, in place of those that make a proof quick. */
  quick?: boolean;
  logLevel?: 'warn' | 'info' | 'debug';
  /** The class to run, where more than one has a `main`. */
  main?: string;
}

/** Where an instance runs. */
interface Place {
  broker: string;
  /** Makes topics and groups unique. */
  prefix: string;
  instance: string;
  database: string;
}

/** Gives the process that runs a built project. */
export type Launcher = (
  place: Place,
  options: StartOptions,
) => { command: string; args: string[]; env?: Record<string, string> };

/** A project whose files are written under `folder`. */
export interface Written {
  folder: string;
  files: Files;
}
