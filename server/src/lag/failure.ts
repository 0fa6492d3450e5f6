/** The step at which reading a cluster failed. */
export type Step =
  | 'settings'
  | 'name-lookup'
  | 'refused'
  | 'timeout'
  | 'tls'
  | 'mechanism'
  | 'credentials'
  | 'advertised-listener'
  | 'acl'
  | 'exporter'
  | 'text'
  | 'broker';

/** Both texts are whole sentences, in plain text, and hold no secret. */
export interface Fault {
  step: Step;
  message: string;
  remedy: string;
  /** The advertised `host:port` that could not be reached. */
  address?: string;
  /** The password that would open a file. */
  lockedBy?: 'trustStorePassword' | 'keyStorePassword' | 'keyPassword';
}

export class Failure extends Error {
  override readonly name = 'Failure';

  constructor(readonly fault: Fault) {
    super(`${fault.message} ${fault.remedy}`);
  }
}

/** What the user gave cannot be used, so trying again would not help. */
export const unusable = (message: string, remedy: string): Failure =>
  new Failure({ step: 'settings', message, remedy });

/** Anything but a `Failure` is a bug, and is thrown on. */
export function faultOf(error: unknown): Fault {
  if (error instanceof Failure) return error.fault;
  throw error;
}
