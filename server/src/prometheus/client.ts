// Prometheus's HTTP query API. It only reads, and throws a `Failure` that names the cause.
import { rootCertificates } from 'node:tls';
import * as v from 'valibot';
import { post } from '../lag/connection/http';
import { itSaid } from '../lag/connection/quote';
import { readAuthorities } from '../lag/connection/stores';
import { Failure, unusable } from '../lag/failure';
import { networkFault, statusFault } from './faults';
import { type Labels, type PrometheusConnection, urlProblem } from './settings';

const LIMIT_MS = 30_000;
const LIMIT_MB = 64;

/** A value may be NaN or infinite. Times are epoch milliseconds. */
export interface Series {
  labels: Labels;
  points: [at: number, value: number][];
}

export interface Range {
  from: number;
  to: number;
  stepMs: number;
}

export const valueOf = ({ points }: Series): number => points.at(-1)?.[1] ?? NaN;

type Point = [seconds: number, value: string];

const isPoint = (point: unknown): boolean =>
  Array.isArray(point) && typeof point[0] === 'number' && typeof point[1] === 'string';
// A schema for each of a million points would cost more than the query.
const Point = v.custom<Point>(isPoint);
const Points = v.custom<Point[]>((points) => Array.isArray(points) && points.every(isPoint));
const metric = v.record(v.string(), v.string());

const Reply = v.pipe(
  v.string(),
  v.parseJson(),
  v.variant('status', [
    v.object({ status: v.literal('error'), errorType: v.optional(v.string()), error: v.optional(v.string()) }),
    v.object({
      status: v.literal('success'),
      data: v.variant('resultType', [
        v.object({ resultType: v.literal('scalar'), result: Point }),
        v.object({ resultType: v.literal('vector'), result: v.array(v.object({ metric, value: v.optional(Point) })) }),
        v.object({
          resultType: v.literal('matrix'),
          result: v.array(v.object({ metric, values: v.optional(Points, []) })),
        }),
        v.object({ resultType: v.literal('string') }),
      ]),
    }),
  ]),
);

const pointOf = ([seconds, value]: Point): Series['points'][number] => [
  Math.round(seconds * 1000),
  Number(value.replace('Inf', 'Infinity')),
];

function authorizationOf({ settings: { auth, username = '' }, secret = '' }: PrometheusConnection): string | undefined {
  if (auth === 'basic') return `Basic ${Buffer.from(`${username}:${secret}`).toString('base64')}`;
  if (auth === undefined) return undefined;
  const token = secret.trim().replace(/^Bearer +/i, '');
  if (/^[!-~]+$/.test(token)) return `Bearer ${token}`;
  throw unusable('The token is empty, or holds a character that no token has.', 'Copy it again.');
}

export class Prometheus {
  readonly #base: URL;
  /** One for each query: on Node 20, a lasting signal keeps a little of every signal that was joined to it. */
  readonly #asking = new Set<AbortController>();
  #isClosed = false;

  constructor(
    private readonly connection: PrometheusConnection,
    private readonly limitMs = LIMIT_MS,
  ) {
    const { url, auth } = connection.settings;
    const problem = urlProblem(url, auth !== undefined);
    if (problem) throw unusable(problem, 'An address looks like https://prometheus.example.com.');
    this.#base = new URL(url);
    // People paste the address of the API, or of the page on which they run queries.
    this.#base.pathname = `${this.#base.pathname.replace(/(\/api\/v1(\/query)?|\/graph|\/query)?\/*$/, '')}/`;
  }

  /** Each series has one point. Without `at`, it is that of Prometheus's own clock. */
  query(query: string, at?: number): Promise<Series[]> {
    return this.#ask('query', { query, ...(at !== undefined && { time: String(at / 1000) }) });
  }

  range(query: string, { from, to, stepMs }: Range): Promise<Series[]> {
    const [start, end, step] = [String(from / 1000), String(to / 1000), String(stepMs / 1000)];
    return this.#ask('query_range', { query, start, end, step });
  }

  /** The time by its clock, which may not be this computer's. */
  async now(): Promise<number> {
    const [time] = await this.query('time()');
    return time?.points[0]?.[0] ?? Date.now();
  }

  close(): void {
    this.#isClosed = true;
    for (const query of this.#asking) query.abort();
  }

  async #ask(endpoint: 'query' | 'query_range', form: Record<string, string>): Promise<Series[]> {
    const { settings, secret = '' } = this.connection;
    // The rest of a URL may hold a secret.
    const server = `Prometheus at ${this.#base.host}`;
    const authorities = await readAuthorities({ trustStore: settings.trustStore }, {});
    const authorization = authorizationOf(this.connection);
    const late = AbortSignal.timeout(this.limitMs);
    const closing = new AbortController();
    if (this.#isClosed) closing.abort();
    const options = {
      headers: {
        accept: 'application/json',
        'accept-encoding': 'gzip',
        'content-type': 'application/x-www-form-urlencoded',
        ...(authorization && { authorization }),
      },
      ca: authorities && [...rootCertificates, ...authorities],
      rejectUnauthorized: true,
      signal: AbortSignal.any([late, closing.signal]),
    };
    const url = new URL(`api/v1/${endpoint}`, this.#base);
    const maxLength = LIMIT_MB * 2 ** 20;
    this.#asking.add(closing);
    const { status, body } = await post(url, options, String(new URLSearchParams(form)), maxLength)
      .catch((error: unknown) => {
        throw new Failure(networkFault(server, error as NodeJS.ErrnoException, late.aborted && this.limitMs));
      })
      .finally(() => this.#asking.delete(closing));
    if (body.length > maxLength)
      throw unusable(`The answer of ${server} is larger than the limit of ${LIMIT_MB} MB.`, 'Narrow it with labels.');

    const { success, output: reply } = v.safeParse(Reply, body);
    if (!success || reply.status === 'error' || status >= 300) {
      const error = success && reply.status === 'error' ? reply : undefined;
      const said = itSaid(error?.error, [secret.trim(), authorization?.replace(/^\w+ /, '') ?? '']);
      throw new Failure(statusFault(server, { status, type: error?.errorType, said }, settings.auth));
    }
    const { data } = reply;
    if (data.resultType === 'scalar') return [{ labels: {}, points: [pointOf(data.result)] }];
    if (data.resultType === 'vector')
      return data.result.map(({ metric, value }) => ({ labels: metric, points: value ? [pointOf(value)] : [] }));
    if (data.resultType === 'matrix' && endpoint === 'query_range')
      return data.result.map(({ metric, values }) => ({ labels: metric, points: values.map(pointOf) }));
    const kind = data.resultType === 'string' ? 'a text' : 'a range of values';
    throw unusable(`The query gives ${kind}, and not a number.`, 'Correct the query.');
  }
}
