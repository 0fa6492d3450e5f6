import { type Dependency, isCache, isRemoteRead, soundsLikeWork, soundsLikeWrite } from '../../catalog/failures';
import { marksOf } from '../../program/marks';
import type { Effect, Handler, Step, StepOf } from '../../program/steps';
import { nodesIn } from '../../program/walk';
import { statementOf } from '../../program/writes/sql';
import { simpleName } from '../../text/names';
import { perNode } from '../../text/once';
import { contains, type Site } from '../../text/source';
import { failureFlow } from '../flow';
import { alwaysThrows, clauseOf, handlerFor } from './catches';
import { isOverRecords, waitedFor } from './places';
import { isDropped } from './results';
import { isSend } from './sends';

/** Something that a record is handled for, and that can fail. */
export interface Work {
  name: string;
  site: Site;
  /** Absent where the call is out of sight. */
  dependency?: Dependency;
  library: string;
  /** It changes something that lasts. A look-up or a cache's entry does not. */
  lasting: boolean;
  ofRecords: boolean;
  /** It is a function that the consumer was given for its records. */
  isHandler?: boolean;
  /** It is tried several times before it fails. */
  retried?: boolean;
  /** Its failure dooms the transaction that it joins, whoever catches that. */
  joinsTransaction?: boolean;
}

function changesStore({ entry: { write }, call }: Effect): boolean {
  if (write?.kind !== 'sql') return write !== undefined;
  const kind = statementOf(write, call)?.statement.kind;
  if (kind) return kind !== 'select';
  // Nobody selects rows to drop them.
  if (call.name === 'query' && isDropped(call.scope.run, call.site)) return true;
  return !/^(query|find|select|get|count|exists|executeQuery)/.test(call.name);
}

function workAt(step: Step): Work | undefined {
  if ((step.kind === 'unresolved' || step.kind === 'work') && soundsLikeWork(simpleName(step.name)))
    return { name: step.name, site: step.site, library: '', lasting: true, ofRecords: false };
  if (step.kind !== 'effect') return undefined;
  const { entry, call, name, inTransaction } = step.effect;
  const { kind, library } = entry;
  if (kind !== 'remote' && !(kind === 'database' && changesStore(step.effect))) return undefined;
  return {
    name,
    site: call.site,
    dependency: isSend(step) ? 'kafka' : kind,
    library,
    lasting: kind === 'remote' ? !isRemoteRead(call.name) : !isCache(library),
    ofRecords: marksOf(call.args).record === true,
    // Quarkus rolls a doomed transaction back and throws nothing.
    joinsTransaction:
      kind === 'database' && inTransaction && call.receiver.owner !== undefined && library !== 'Panache',
  };
}

/** The first of each kind, so that the lists stay short. */
function oneOfEach(all: Work[]): Work[] {
  const kinds = new Map<string, Work>();
  for (const work of all) {
    const kind = [
      work.library || soundsLikeWrite(simpleName(work.name)),
      work.lasting,
      work.ofRecords,
      work.retried,
      work.joinsTransaction,
    ].join();
    if (!kinds.has(kind)) kinds.set(kind, work);
  }
  return [...kinds.values()];
}

/** A wait with a timeout follows the work's start, and is no join. */
const isWaitedFor = (step: Step, next: Step | undefined): step is StepOf<'spawn'> =>
  step.kind === 'spawn' &&
  next?.kind === 'effect' &&
  next.effect.entry.kind === 'wait' &&
  contains(next.effect.call.site, step.by.site);

type Fold = (steps: Step[]) => Work[];

function fold(at: typeof workAt, within: (step: Step, of: Fold) => Work[]): Fold {
  const of = perNode((steps: Step[]): Work[] =>
    oneOfEach(
      steps.flatMap((step, i) => {
        const inner = at(step) ?? (isWaitedFor(step, steps[i + 1]) ? of(step.body) : within(step, of));
        if (!Array.isArray(inner)) return inner;
        if (isOverRecords(step)) return inner.map((work) => ({ ...work, ofRecords: true }));
        return step.kind === 'retry' ? inner.map((work) => ({ ...work, retried: true })) : inner;
      }),
    ),
  );
  return of;
}

/** All that steps do or start while nothing fails. */
export const workIn = fold(workAt, (step, of) =>
  (step.kind === 'spawn' ? [step.body] : step.kind === 'try' ? [step.body, step.finally] : waitedFor(step)).flatMap(of),
);

/** Where a catch gives the record to a helper that sends or stores it, what that helper may throw is its own failure. */
function passesOn(handler: Handler): boolean {
  if (!failureFlow.of(handler.steps).may.has('throw')) return false;
  const body = clauseOf(handler)?.body;
  const throwsItself = !body || nodesIn(body, false).some((node) => node.kind === 'exit' && node.how === 'throw');
  return throwsItself || alwaysThrows(handler) || !workIn(handler.steps).some(({ lasting }) => lasting);
}

/** Finds the work, as `at` knows it, whose failure comes out of steps. */
export const failuresBy = (at: typeof workAt): Fold =>
  fold(at, (step, of) => {
    if (step.kind !== 'try') return waitedFor(step).flatMap(of);
    return of(step.body).filter((work) => {
      const handler = handlerFor(work, step.catches);
      return !handler || passesOn(handler);
    });
  });

export const failuresOf = failuresBy(workAt);

/** The one that best stands for them in a message. */
export const chiefOf = (all: readonly Work[]): Work | undefined =>
  all.find(({ lasting, dependency }) => lasting && dependency) ?? all.find(({ lasting }) => lasting) ?? all[0];
