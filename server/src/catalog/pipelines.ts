/** The operators of Reactor and Mutiny that are followed. After any other, nothing is known of a pipeline. */

export const FLUX = 'reactor.core.publisher.Flux';
export const MULTI = 'io.smallrye.mutiny.Multi';

/** Calls that begin a pipeline with one item: a value, or what a function gives. */
export const SOURCES =
  /^(reactor\.core\.publisher\.Mono\.(just|justOrEmpty|fromCallable|fromSupplier|fromRunnable)|io\.smallrye\.mutiny\.Uni\.createFrom\.(item|voidItem|nullItem))$/;

export type Role =
  /** It calls its function with each item. */
  | ('maps' | 'visits' | 'filters' | 'flattens' | 'awaits')
  /** What follows it, or the whole pipeline, runs on another thread. */
  | ('moves rest' | 'moves all')
  /** The next operator is for a failure or another signal, and not for an item. */
  | 'turns aside'
  /** It gathers, drops or reorders items, so what follows is not followed. */
  | 'regroups'
  | ('passes' | 'recovers' | 'subscribes' | 'blocks');

const ROLES: [Role, RegExp][] = [
  ['maps', /^(map|mapNotNull)$/],
  ['visits', /^(doOnNext|doOnSuccess|invoke)$/],
  ['filters', /^filter$/],
  ['flattens', /^(flatMap(Sequential)?|concatMap|chain|transformToUni(And(Concatenate|Merge))?)$/],
  ['awaits', /^(call|delayUntil)$/],
  ['moves rest', /^(publishOn|emitOn|delayElements?)$/],
  ['moves all', /^(subscribeOn|runSubscriptionOn)$/],
  ['turns aside', /^(onFailure|onTermination|onCancellation|onSubscription|onCompletion)$/],
  ['regroups', /^(buffer(Timeout)?|distinct|filterWhen|take|skip)$/],
  ['recovers', /^(onError(Resume|Continue|Return|Complete)|retry(When)?)$/],
  ['subscribes', /^(subscribe|with)$/],
  ['blocks', /^(block(Last)?|indefinitely|atMost)$/],
  [
    'passes',
    /^(onItem|ifNotNull|await|concatenate|merge|log|name|checkpoint|cast|contextWrite|timeout|then|thenReturn|replaceWithVoid|onErrorMap|doOn(Error|Complete|Subscribe|Cancel|Terminate)|doFinally)$/,
  ],
];

/** Mutiny's `transform` is given an item, and Reactor's the whole pipeline. */
export const roleOf = (operator: string, isMutiny: boolean): Role | undefined =>
  operator === 'transform' && isMutiny ? 'maps' : ROLES.find(([, names]) => names.test(operator))?.[0];

/** What may follow an operator that turns aside: those that take a failure, and those that only set up a retry. */
export const ASIDE = { recovers: /^(recover|retry)/, continues: /^(retry|withBackOff|withJitter)$/ };
