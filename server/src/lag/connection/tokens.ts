/** A token or a session is renewed once this much of its life has passed. */
export const RENEW_AFTER = 0.8;

export interface Grant {
  value: string;
  lifetimeMs: number;
}

interface Token {
  value: string;
  renewAt: number;
  wasAccepted: boolean;
}

/** One token for all of a cluster's brokers. */
export class Tokens {
  #token: Token | undefined;
  #request: Promise<Token> | undefined;

  constructor(private readonly fetch: () => Promise<Grant>) {}

  async get(): Promise<Token> {
    if (this.#token && Date.now() < this.#token.renewAt) return this.#token;
    return (this.#request ??= this.#renew().finally(() => (this.#request = undefined)));
  }

  forget(token: Token): void {
    if (this.#token === token) this.#token = undefined;
  }

  async #renew(): Promise<Token> {
    const askedAt = Date.now();
    const { value, lifetimeMs } = await this.fetch();
    return (this.#token = { value, renewAt: askedAt + lifetimeMs * RENEW_AFTER, wasAccepted: false });
  }
}
