import { setTimeout as sleep } from 'node:timers/promises';
import { formatAddress } from '../connection/address';
import type { Address, Channel, Dial } from '../connection/channel';
import { Failure } from '../failure';

/** How long a refresh waits for a broker that failed last time. The attempt goes on, and serves a later refresh. */
const PATIENCE_MS = 1000;
/** Before the next bootstrap address is tried beside one that is silent. */
const STAGGER_MS = 300;

const closed = new Failure({ step: 'broker', message: 'The connection was closed.', remedy: 'Connect again.' });

/** One connection, opened when it is first needed and again after it breaks. */
class Line {
  #channel: Channel | undefined;
  #dialling: Promise<Channel> | undefined;
  #failure: Error | undefined;
  #isClosed = false;

  constructor(private readonly dial: () => Promise<Channel>) {}

  get open(): Channel | undefined {
    return this.#channel?.isOpen ? this.#channel : undefined;
  }

  async channel({ isPatient }: { isPatient: boolean }): Promise<Channel> {
    if (this.open) return this.open;
    const failure = this.#failure;
    const dialling = (this.#dialling ??= this.#redial().finally(() => (this.#dialling = undefined)));
    if (isPatient || !failure) return dialling;
    return Promise.race([dialling, sleep(PATIENCE_MS, null, { ref: false }).then(() => Promise.reject(failure))]);
  }

  close(): void {
    this.#isClosed = true;
    this.#channel?.close();
  }

  async #redial(): Promise<Channel> {
    try {
      this.#channel = await this.dial();
    } catch (error) {
      throw (this.#failure = error as Error);
    }
    this.#failure = undefined;
    if (this.#isClosed) this.#channel.close();
    return this.#channel;
  }
}

/** The connections to a cluster. */
export class Brokers {
  readonly #lines = new Map<string, Line>();
  #addresses: ReadonlyMap<number, Address> = new Map();
  #isClosed = false;

  constructor(
    private readonly dial: Dial,
    private readonly bootstrap: readonly Address[],
  ) {}

  get ids(): number[] {
    return [...this.#addresses.keys()];
  }

  /** The brokers that the cluster says it has. */
  set addresses(addresses: ReadonlyMap<number, Address>) {
    this.#addresses = addresses;
    const wanted = new Set([...this.bootstrap, ...addresses.values()].map(formatAddress));
    for (const [key, line] of this.#lines) {
      if (wanted.has(key)) continue;
      line.close();
      this.#lines.delete(key);
    }
  }

  async channel(id: number): Promise<Channel> {
    const address = this.#addresses.get(id);
    if (address) return this.#line(address, 'advertised').channel({ isPatient: false });
    throw new Failure({ step: 'broker', message: `Broker ${id} has left the cluster.`, remedy: 'Bring it back.' });
  }

  /** Any broker: one that is connected, or else the first to answer. */
  async any(): Promise<Channel> {
    for (const { open } of this.#lines.values()) if (open) return open;
    const lines = new Set([
      ...this.bootstrap.map((address) => this.#line(address, 'bootstrap')),
      ...[...this.#addresses.values()].map((address) => this.#line(address, 'advertised')),
    ]);
    const attempts: Promise<Channel>[] = [];
    for (const line of lines) {
      const attempt = line.channel({ isPatient: true });
      attempts.push(attempt);
      const turnEnds = Promise.race([attempt.catch(stopIfRejected), sleep(STAGGER_MS, undefined, { ref: false })]);
      const channel = await turnEnds;
      if (channel) return channel;
    }
    return Promise.any(attempts).catch((error: unknown) =>
      Promise.reject((error as AggregateError).errors[0] as Error),
    );
  }

  close(): void {
    this.#isClosed = true;
    for (const line of this.#lines.values()) line.close();
  }

  #line(address: Address, origin: 'bootstrap' | 'advertised'): Line {
    if (this.#isClosed) throw closed;
    const key = formatAddress(address);
    const line = this.#lines.get(key) ?? new Line(() => this.dial(address, origin));
    this.#lines.set(key, line);
    return line;
  }
}

/** A wrong password is wrong at every address, and each attempt may count towards locking the account. */
function stopIfRejected(error: unknown): undefined {
  if (error instanceof Failure && error.fault.step === 'credentials') throw error;
  return undefined;
}
