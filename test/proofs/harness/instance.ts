import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Launcher } from './launch';

/** Something that an instance told of. docs/proofs.md lists the kinds. */
export interface Event {
  kind: string;
  thread?: string;
  count?: number;
  partitions?: string[];
  error?: string;
  restart?: boolean;
  values?: Record<string, unknown>;
  value?: string | null;
}

/** A call of a collaborator. The record's place is there if the example passed the whole record. */
export interface Call {
  name: 'handle' | 'ledger' | 'http';
  value: string | null;
  key?: string | null;
  topic?: string;
  partition?: number;
  offset?: number;
  thread?: string;
  /** Counts the calls with this value, from 1, over all instances. */
  attempt: number;
  instance?: Instance;
}

export interface Director {
  prefix: string;
  answer(call: Omit<Call, 'attempt'>): Promise<void>;
  noteHandled(value: string | null): void;
  expire(instance: Instance): Promise<void>;
  until(what: string, condition: () => unknown): Promise<unknown>;
}

const MAX_LOG_LENGTH = 2_000_000;

/** One process that runs an example. */
export class Instance {
  readonly events: Event[] = [];
  /** All that it printed. */
  log = '';
  hasEnded = false;
  exitCode: number | null = null;
  private readonly child: ChildProcess;
  private readonly closed: Promise<void>;

  constructor(
    readonly name: string,
    { command, args, env }: ReturnType<Launcher>,
    cwd: string,
    private readonly director: Director,
  ) {
    this.child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
    // An answer may come after a kill.
    this.child.stdin.on('error', () => {});
    for (const output of [this.child.stdout, this.child.stderr])
      createInterface(output).on('line', (line) => this.hear(line.replaceAll(director.prefix, '')));
    this.closed = new Promise((resolve) =>
      this.child.on('close', (code) => {
        [this.hasEnded, this.exitCode] = [true, code];
        resolve();
      }),
    );
  }

  private hear(line: string) {
    if (!/^@proof .*}$/.test(line)) {
      if (this.log.length < MAX_LOG_LENGTH) this.log += `${line}\n`;
      return;
    }
    const { id, ...event } = JSON.parse(line.slice('@proof '.length));
    this.events.push(event);
    if (event.kind === 'handled') this.director.noteHandled(event.value);
    if (event.kind !== 'call') return;
    this.director.answer({ ...event, instance: this }).then(
      () => this.child.stdin.write(`${id}\n`),
      (error) => this.child.stdin.write(`${id}\t${String(error.message).replace(/\s+/g, ' ')}\n`),
    );
  }

  seen(kind: string): Event[] {
    return this.events.filter((event) => event.kind === kind);
  }

  /** The values whose handling it finished, in order. */
  get handled() {
    return this.seen('handled').map(({ value }) => value);
  }

  /** Whether it left its group for want of a poll, or KafkaJS found that it had been dropped. */
  get wasEvicted() {
    return /poll timeout has expired|coordinator is not aware of this member/.test(this.log);
  }

  /** Waits for the first event of a kind. */
  async first(kind: string): Promise<Event> {
    await this.director.until(`${this.name} tells of "${kind}"`, () => this.seen(kind).length > 0);
    return this.seen(kind)[0];
  }

  /** Waits until it has joined its group. */
  async joined() {
    await this.first('assigned');
  }

  /** The settings in force for its first consumer. */
  async config() {
    return (await this.first('config')).values;
  }

  /** Waits for an uncaught error or a KafkaJS crash, and gives it with its causes. */
  async failure() {
    return (await this.first('failed')).error;
  }

  /** Waits for so many more polls to return: the way to see that something does not happen. */
  async polls(count: number) {
    const target = this.seen('poll').length + count;
    await this.director.until(`${this.name} polls ${count} more times`, () => this.seen('poll').length >= target);
  }

  async logged(pattern: RegExp) {
    await this.director.until(`${this.name} logs ${pattern}`, () => pattern.test(this.log));
  }

  async ended() {
    await this.director.until(`${this.name} ends`, () => this.hasEnded);
    await this.director.expire(this);
  }

  /** SIGTERM, and waits for the end. */
  async stop() {
    this.child.kill('SIGTERM');
    await this.ended();
  }

  /** SIGKILL. Its sessions are then ended at the broker, so that a successor need not wait for them to run out. */
  async kill({ expire = true } = {}) {
    this.child.kill('SIGKILL');
    await this.closed;
    if (expire) await this.director.expire(this);
  }

  /** Stops the whole process, as a long garbage collection does: for so many milliseconds, or until a promise settles. */
  async freeze(length: number | Promise<unknown>) {
    this.child.kill('SIGSTOP');
    await (typeof length === 'number' ? sleep(length) : length).finally(() => this.child.kill('SIGCONT'));
  }

  /** For the message of a failed proof. */
  describe(): string {
    const events = this.events.filter(({ kind, count }) => kind !== 'config' && count !== 0).slice(-25);
    const told = events.map(({ kind, value, count, partitions }) => `${kind}(${value ?? count ?? partitions ?? ''})`);
    const log = this.log.replace(/^\s+(at |\.\.\. ).*\n/gm, '').slice(-3000);
    return `${this.name} ${this.hasEnded ? 'has ended' : 'runs'}; last events: ${told.join(' ')}\n${log}`;
  }
}
