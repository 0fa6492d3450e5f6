import type { CallExpr, Stmt } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { writtenCall } from '../../program/values';
import { callsNamed, mentionsIn, nodesIn } from '../../program/walk';
import { calledName, holderOf, receiverOf, unitOf, variableAt } from '../../program/written';
import { replace } from '../../text/edit';
import { contains, type Site, textOf } from '../../text/source';
import type { Remedy } from '../consumer';
import type { Pausing } from '../facts/flow-facts';
import { isPartOfStopping, RESUME_AFTER_SECONDS, statementOf, statementsAfter, usesNamed } from '../pausing';
import type { Running } from './running';

/** A handler's own `pause` takes no argument, and returns the function that resumes. The consumer's takes topics. */

const STREAMS = /(stream|stdin|socket|^re[qs]|^request|^response|queue|readable)$/i;

/** The uses of the function that a handler's `pause` returns. One that is passed on at once is used there. */
function usesOfResult({ scope: { run } }: Running, pause: CallExpr): Site[] {
  if (pause.args.length > 0 || statementOf(run, pause)) return [];
  const holder = holderOf(run, pause);
  if (!holder) return [pause];
  return mentionsIn(unitOf(run, pause), holder.name).filter((use) => variableAt(run, use) === holder);
}

function resumeLater({ scope: { run } }: Running, pause: CallExpr): Remedy[] {
  const statement = statementOf(run, pause);
  const consumer = receiverOf(pause);
  const [topics] = pause.args;
  const isPlain = !nodesIn([topics]).some(({ kind }) => kind === 'await') && !/[\r\n]/.test(textOf(pause));
  if (statement?.kind !== 'evaluate' || !isPlain || (topics && !consumer)) return [];
  const delay = String(RESUME_AFTER_SECONDS * 1000);
  // Unreferenced, the timer does not outlive a consumer that has disconnected.
  const timer = (action: string): string => `setTimeout(${action}, ${delay}).unref()`;
  const edit =
    topics && consumer
      ? scopeAt(run, pause).language.writer.statementAfter(
          statement,
          timer(`() => ${textOf(consumer)}.resume(${textOf(topics)})`),
        )
      : replace(statement.value, timer(textOf(pause)));
  return [
    {
      title: `Resume after ${RESUME_AFTER_SECONDS} s`,
      keepsBehaviour: false,
      edits: [{ ...edit, placeholder: delay }],
    },
  ];
}

/** Whether the code after the pause, or after the `run` whose handler pauses, goes straight on to end the consumer. */
function isFinal({ scope: { run }, call }: Running, pause: CallExpr): boolean {
  const consumer = variableAt(run, receiverOf(call));
  const ends = (statement: Stmt): boolean => {
    if (statement.kind !== 'evaluate') return false;
    const made = statement.value.kind === 'await' ? statement.value.value : statement.value;
    return /^(stop|disconnect)$/.test(calledName(made)) && variableAt(run, receiverOf(made)) === consumer;
  };
  return !!consumer && [pause, call].some((site) => statementsAfter(run, site).some(ends));
}

export function pausingOf(running: Running): Pausing {
  const { scope, call, receiver } = running;
  const { run, unit } = scope;
  const isStream = (name: string): boolean =>
    STREAMS.test(name) && !textOf(call).startsWith(`${name}.`) && !/consumer|kafka/i.test(name);
  function* resumes(pause: CallExpr): Generator<Site> {
    yield* usesOfResult(running, pause);
    for (const use of usesNamed(run, pause, ['resume'], (text) => /consumer|kafka/i.test(text)))
      if (!isStream(textOf(receiverOf(use) ?? use))) yield use;
  }
  /** With one topic, or none named, a resume in the handler can only be for what has stopped reaching it. */
  const isTotal = ({ args: [topics] }: CallExpr): boolean => {
    const subscriptions = receiver.kind === 'library' ? receiver.uses.filter(({ name }) => name === 'subscribe') : [];
    const [only, another] = subscriptions.map(({ site }) => textOf(site));
    const readsOne = only !== undefined && !another && /\btopic\b|\btopics\s*:\s*\[[^,\]/.]*\]/.test(only);
    return readsOne && !/\bpartitions\b/.test(topics ? textOf(topics) : '');
  };
  return {
    pauseAt(site) {
      const pause = writtenCall(site);
      if (!pause || isPartOfStopping(run, pause) || isFinal(running, pause)) return undefined;
      return { total: isTotal(pause), resumes: () => resumes(pause), addResume: () => resumeLater(running, pause) };
    },
    pausedFromOutside() {
      const consumer = unit.source.text.includes('.pause(') && variableAt(run, receiverOf(call));
      return (consumer ? callsNamed(unit, 'pause') : []).filter(
        (each) => variableAt(run, receiverOf(each)) === consumer && !contains(call, each),
      );
    },
  };
}
