import { exact } from './budget';
import type { PlannedCall } from './plan';

export interface Row extends Omit<PlannedCall, 'id' | 'name' | 'place' | 'evidence' | 'remark'> {
  typicalMs: number | null;
}

export interface Handler extends Pick<Row, 'typicalMs' | 'attempts' | 'backOffMs'> {
  /** The time of a whole record. It takes in one attempt of each call. */
  p99Ms: number;
}

export interface Times {
  perRecordMs: number;
  fixedMs: number;
}

/** The calls' times added up; null where none is known. */
export function sumOf(rows: readonly Row[], perRecord: boolean, timeOf: (row: Row) => number | null): number | null {
  const known = rows.flatMap((row) => {
    const ms = row.perRecord === perRecord ? timeOf(row) : null;
    return ms === null ? [] : ms * row.times;
  });
  return known.length === 0 ? null : exact(known.reduce((sum, ms) => sum + ms));
}

const retried = (ms: number, { attempts, backOffMs }: Pick<Row, 'attempts' | 'backOffMs'>): number =>
  attempts * ms + (attempts - 1) * backOffMs;

/** What a call's attempts add to its P99. Where that is unknown, each takes as long as its timeout allows. */
const extraOf = (row: Row): number => retried(row.p99Ms ?? row.timeoutMs ?? 0, row) - (row.p99Ms ?? 0);

/** The typical time is known only where the handler has one, or every call with a P99 does. */
function typicalOf(handler: Handler, rows: readonly Row[]): number | null {
  if (handler.typicalMs !== null) return handler.typicalMs;
  const isItemised = (sumOf(rows, true, ({ p99Ms }) => p99Ms) ?? 0) >= handler.p99Ms;
  const isComplete = rows.every(
    ({ perRecord, p99Ms, typicalMs }) => !perRecord || p99Ms === null || typicalMs !== null,
  );
  return isItemised && isComplete ? sumOf(rows, true, ({ typicalMs }) => typicalMs) : null;
}

export function scenariosOf(
  handler: Handler,
  rows: readonly Row[],
): { typical: Times | null; p99: Times; retries: Times } {
  const fixedMs = sumOf(rows, false, ({ p99Ms }) => p99Ms) ?? 0;
  const typicalMs = typicalOf(handler, rows);
  return {
    typical:
      typicalMs === null
        ? null
        : { perRecordMs: typicalMs, fixedMs: sumOf(rows, false, (row) => row.typicalMs ?? row.p99Ms) ?? 0 },
    p99: { perRecordMs: handler.p99Ms, fixedMs },
    retries: {
      perRecordMs: exact(retried(handler.p99Ms + (sumOf(rows, true, extraOf) ?? 0), handler)),
      fixedMs: exact(fixedMs + (sumOf(rows, false, extraOf) ?? 0)),
    },
  };
}
