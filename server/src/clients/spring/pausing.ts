import { isOfType } from '../../catalog';
import { SPRING_CONTAINERS } from '../../catalog/flow-signals';
import { JAVA_CONSUMER_TYPES } from '../../catalog/kafka';
import type { Expr } from '../../program/form';
import { evaluate } from '../../program/interpreter/expressions';
import { scopeAt } from '../../program/interpreter/modules';
import { observe } from '../../program/interpreter/reach';
import { declaredLibrary, Run } from '../../program/interpreter/run';
import { Construction } from '../../program/libraries/construction';
import { objectOf } from '../../program/objects/typed';
import { stringOf, unknown, writtenCall } from '../../program/values';
import { calledName, receiverOf, routesOf, withCall } from '../../program/written';
import { type Site, textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import type { Remedy } from '../consumer';
import type { Pausing } from '../facts/flow-facts';
import { pausesAll } from '../java/pausing';
import { isPartOfStopping, RESUME_AFTER_SECONDS, statementOf, usesNamed } from '../pausing';
import { element } from './annotations';
import type { Listening } from './listening';
import { declarationOf } from './membership';

/** Pauses of a listener's container, or of the `Consumer` that it is given. */

const holdsContainers = (text: string): boolean => /ListenerContainer|EndpointRegistry/.test(text);

/** The ids of the containers that a call may be made on; nothing, where they are not all known. */
function idsAt({ run: { application } }: Listening, use: Expr | Site): string[] | undefined {
  const receiver = receiverOf(use);
  if (!receiver) return undefined;
  const ids = observe(new Run(application), receiver, (scope) => {
    const { calls } = new Construction(() => false).add(objectOf(evaluate(scope, receiver)));
    return { seen: [stringOf(calls.find(({ name }) => name === 'getListenerContainer')?.args[0])], value: unknown() };
  });
  return ids.length > 0 && ids.every((id) => id !== undefined) ? ids : undefined;
}

function resumeLater({ run }: Listening, site: Site): Remedy[] {
  const { unit, language } = scopeAt(run, site);
  const [call, statement] = [writtenCall(site), statementOf(run, site)];
  const container = receiverOf(site);
  const imports = language.writer.addImports(
    unit,
    ['CompletableFuture', 'TimeUnit'].map((name) => `java.util.concurrent.${name}`),
  );
  const inKotlin = language.writer.fromJava !== undefined;
  const hasTimer = atLeast(declaredLibrary(run.application, 'java')?.version, '9');
  if (
    !call ||
    call.args.length > 0 ||
    !container ||
    !statement ||
    !(inKotlin ? textOf(statement) === textOf(call) : textOf(statement).endsWith(';')) ||
    !imports ||
    !hasTimer
  )
    return [];
  const timer = `CompletableFuture.delayedExecutor(${RESUME_AFTER_SECONDS}, TimeUnit.SECONDS)`;
  // A lambda keeps a safe call as it is written.
  const task = inKotlin
    ? ` { ${textOf(call).replace(/pause\s*\(\s*\)$/, 'resume()')} }`
    : `(${textOf(container)}::resume)`;
  const edit = language.writer.statementAfter(statement, `${timer}.execute${task}`);
  const edits = [...imports, { ...edit, placeholder: String(RESUME_AFTER_SECONDS) }];
  return [{ title: `Resume after ${RESUME_AFTER_SECONDS} s`, keepsBehaviour: false, edits }];
}

export function pausingOf(listening: Listening): Pausing {
  const { run, site: home } = listening;
  const isConsumers = (site: Site): boolean => isOfType(routesOf(run, receiverOf(site)), JAVA_CONSUMER_TYPES);
  /** Nothing, where that is not known. */
  const isOwn = (site: Site): boolean | undefined => {
    const [given, ids] = [element(run, declarationOf(listening), 'id'), idsAt(listening, site)];
    const id = stringOf(given);
    return ids && declarationOf(listening) && (id !== undefined || !given) ? ids.includes(id ?? '') : undefined;
  };
  function* resumes(ofConsumer: boolean): Generator<Site> {
    const mayHold = (text: string): boolean => (ofConsumer ? text.includes('Consumer') : /[cC]ontainer/.test(text));
    for (const use of usesNamed(run, home, ['resume', 'resumePartition'], mayHold))
      if (ofConsumer || isOwn(use) !== false) yield use;
  }
  return {
    pauseAt(site) {
      const call = writtenCall(site);
      const ofConsumer = isConsumers(site);
      const own = ofConsumer || isOwn(site);
      if (own === false || isPartOfStopping(run, site)) return undefined;
      const coversAll = /get(All)?ListenerContainers\(/.test(site.source.text);
      const isWhole = ofConsumer ? !!call && pausesAll(listening, call) : !call || calledName(call) === 'pause';
      return {
        total: isWhole && (own ?? coversAll),
        resumes: () => resumes(ofConsumer),
        addResume: () => (ofConsumer ? [] : resumeLater(listening, site)),
      };
    },
    pausedFromOutside: () =>
      [...usesNamed(run, home, ['pause', 'pausePartition'], holdsContainers)]
        .map((mention) => withCall(run, mention))
        .filter((use) => {
          const routes = routesOf(run, receiverOf(use));
          const isUntyped = routes.length === 0 && /get(All)?ListenerContainers\(/.test(use.source.text);
          return use.kind !== 'member' && (isOfType(routes, SPRING_CONTAINERS) || isUntyped);
        }),
  };
}
