import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { inject } from 'vitest';
import type { Project } from '../../examples';
import { type Cluster, connect, type Sent } from './cluster';
import { buildGo } from './go';
import { type Call, type Director, Instance } from './instance';
import { buildJava } from './jvm';
import type { Launcher, StartOptions } from './launch';
import { buildNode } from './node';
import { buildPython } from './python';

/** A limit for a hang, not for speed. */
const PATIENCE_MS = Number(process.env.POLLWISE_PROOF_PATIENCE ?? 90) * 1000;

async function toolbox(...words: string[]): Promise<string> {
  const response = await fetch(inject('toolbox'), { method: 'POST', body: words.join('\0') });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

/** One run of a project, with topics, groups, a database and collaborators of its own. */
export class Stage {
  readonly instances: Instance[] = [];
  /** Every call of a collaborator that has begun. */
  readonly calls: Call[] = [];
  /** The values of those that returned, in order. */
  readonly handled: (string | null)[] = [];
  /** What collaborators do: a call returns when this does, and fails if it throws. */
  onCall: (call: Call) => unknown = () => {};

  private readonly prefix = `p${randomBytes(5).toString('hex')}-`;
  private readonly folder = mkdtempSync(join(tmpdir(), 'pollwise-proof-'));
  private readonly database = `jdbc:sqlite:${join(this.folder, 'app.db')}`;
  private readonly topics = new Set<string>();
  private readonly launchers = new Map<Project, Promise<Launcher>>();
  private cluster: Cluster;

  private readonly director: Director = {
    prefix: this.prefix,
    answer: async (details) => {
      const call = { ...details, attempt: this.attempts(details.value) + 1 };
      this.calls.push(call);
      await this.onCall(call);
    },
    noteHandled: (value) => this.handled.push(value),
    until: (what, condition) => this.until(what, condition),
    expire: async (instance) => {
      const groups = instance.seen('config').map(({ values }) => values['group.id'] ?? values.groupId);
      for (const group of new Set(instance.seen('assigned').length > 0 ? (groups as string[]).filter(Boolean) : []))
        for (const { clientId, memberId } of await this.cluster.members(group))
          if (clientId.startsWith(`${instance.name}-`)) await this.cluster.expire(group, memberId);
    },
  };

  /** `http://ledger` in an example. */
  private readonly http = createServer(async (request, response) => {
    try {
      const value = await text(request);
      await this.director.answer({ name: 'http', value });
      this.handled.push(value);
    } catch {
      response.statusCode = 500;
    }
    response.end('{}');
  });

  constructor(readonly project: Project) {}

  async open() {
    await once(this.http.listen(0, '127.0.0.1'), 'listening');
    this.cluster = await connect(inject('broker'), this.prefix);
    for (const [path, sql] of Object.entries(this.project.files)) if (path.endsWith('.sql')) await this.sql(sql);
  }

  async close() {
    await Promise.all(this.instances.map((instance) => instance.kill({ expire: false })));
    this.http.close().closeAllConnections();
    await this.cluster?.close();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Creates a topic, unless it is there. Do so before the first start for any whose name does not begin with `orders`. */
  async topic(name = 'orders', { partitions = 1, config = {} } = {}) {
    if (this.topics.has(name)) return;
    this.topics.add(name);
    await this.cluster.createTopic(name, partitions, config);
  }

  /** Sends records, to partition 0 unless they say otherwise. */
  async produce(records: Sent[], topic = 'orders') {
    await this.topic(topic);
    await this.cluster.send(topic, records);
  }

  /** Starts a process of the project, or of another on the same topics. It does not wait for the consumer to join. */
  async start(options: StartOptions = {}, project = this.project): Promise<Instance> {
    await this.topic();
    if (!this.launchers.has(project)) this.launchers.set(project, this.build(project, this.launchers.size));
    const launch = await this.launchers.get(project);
    const name = `instance${this.instances.length + 1}`;
    const { prefix, database } = this;
    const started = launch({ broker: inject('broker'), prefix, instance: name, database }, options);
    const env = { ...started.env, ...options.env };
    this.instances.push(new Instance(name, { ...started, env }, this.folder, this.director));
    return this.instances.at(-1);
  }

  /** Only names change: the topics', where a string or a setting's value begins with one, and the ledger's address. */
  private localised(path: string, source: string): string {
    const names = [...this.topics].join('|').replaceAll('.', '\\.');
    const before = /\.(java|[jt]s)$/.test(path) ? '["\'`]' : '[=:,] *["\']?';
    return source
      .replace(new RegExp(`(?<=${before})(?=(${names})(["'\`.,-]|$))`, 'gm'), this.prefix)
      .replaceAll('http://ledger', `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`);
  }

  private build(project: Project, index: number): Promise<Launcher> {
    const written = { folder: join(this.folder, `project${index}`), files: project.files };
    for (const [path, source] of Object.entries(project.files)) {
      mkdirSync(dirname(join(written.folder, path)), { recursive: true });
      writeFileSync(join(written.folder, path), this.localised(path, source));
    }
    if (project.client === 'go') return buildGo(written);
    if (project.client === 'python') return buildPython(written);
    return project.client === 'kafkajs' ? buildNode(written) : buildJava(project, written, toolbox);
  }

  /** How many calls with this value have begun. */
  attempts(value: string | null): number {
    return this.calls.filter((call) => call.value === value).length;
  }

  /** The values that were handled more than once. */
  get repeated() {
    return [...new Set(this.handled.filter((value, i) => this.handled.indexOf(value) < i))];
  }

  /** The offset that the broker holds for a group, or `null`. */
  committed({ group = 'billing', topic = 'orders', partition = 0 } = {}) {
    return this.cluster.committed(group, topic, partition);
  }

  /** The instances that the broker counts as members of a group. */
  async members(group = 'billing') {
    const members = await this.cluster.members(group);
    return this.instances.filter(({ name }) => members.some(({ clientId }) => clientId.startsWith(`${name}-`)));
  }

  /** All of a topic's records, partition by partition; none if it does not exist. */
  read(topic: string) {
    return this.cluster.read(topic);
  }

  /** Runs SQL on the example's database, and gives any rows. */
  async sql(statement: string): Promise<string[][]> {
    const lines = (await toolbox('sql', this.database, statement)).split('\n').slice(0, -1);
    return lines.map((line) => line.split('\t'));
  }

  /** Waits until a condition holds, and gives its value. Gives up at once if every instance has ended. */
  async until<T>(what: string, condition: () => T | Promise<T>): Promise<T> {
    for (const end = Date.now() + PATIENCE_MS; ;) {
      const isLast = Date.now() > end || (this.instances.length > 0 && this.instances.every((each) => each.hasEnded));
      const pending = condition();
      const value = await pending;
      if (value) return value;
      if (isLast) throw new Error(`Gave up waiting until ${what}.`);
      await sleep(pending instanceof Promise ? 100 : 20);
    }
  }

  async untilCalled(value: string, times = 1) {
    await this.until(`"${value}" has been tried ${times} times`, () => this.attempts(value) >= times);
  }

  async untilHandled(...values: string[]) {
    await this.until(`${values} are handled`, () => values.every((value) => this.handled.includes(value)));
  }

  /** Waits until the committed offset is at least this. */
  async untilCommitted(offset: number, place?: Parameters<Stage['committed']>[0]) {
    await this.until(`offset ${offset} is committed`, async () => ((await this.committed(place)) ?? -1) >= offset);
  }
}
