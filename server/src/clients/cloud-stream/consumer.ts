import { BOOTSTRAP_SERVERS } from '../../catalog/kafka';
import { FLUX } from '../../catalog/pipelines';
import { commaSeparated } from '../../config/spring-properties';
import { recordBatch } from '../../program/builtins/lists';
import { stepsPerItem } from '../../program/libraries/pipelines';
import { underLatency } from '../../program/interpreter/latencies';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { sharedInstance } from '../../program/objects/instances';
import { callMethod, findMethod, methodValue } from '../../program/objects/members';
import { throughProxy } from '../../program/objects/proxies';
import { typed } from '../../program/objects/typed';
import type { Step } from '../../program/steps';
import { record, stringOf, unknown, type Value } from '../../program/values';
import { simpleName } from '../../text/names';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { REDELIVERED } from '../commits';
import type { Consumer, Limit } from '../consumer';
import { forEachRecord, withLatency } from '../cycle';
import { textsWith } from '../mentions';
import { entryOf, javaLimits, textSetting } from '../settings';
import { takeAsDeployed } from '../spring/beans';
import { type Bean, switchedOffBy } from '../spring/conditions';
import { says } from '../spring/container';
import type { Bound } from './bound';
import { ackModeOf, commitFacts } from './commit-facts';
import { failureFacts, withRetries } from './failure-facts';
import { flowFacts } from './flow-facts';
import { functionNamed, functionOf, type Input, inputTypeOf, isListener } from './functions';
import { settingFacts } from './setting-facts';

/** What the binder does with a function. */

const METHODS = ['accept', 'apply', 'invoke'];
const REACTIVE = /^(Flux|Mono|Publisher|Flow|Tuple\d)$/;

function call(run: Run, bean: Bean | undefined, given: Value, { site }: Pick<Bound, 'site'>): Value {
  const at = { scope: scopeAt(run, site), site };
  if (bean && isListener(bean) && bean.owner) {
    const args = bean.params.map((_, i) => (i === 0 ? given : unknown()));
    return throughProxy(methodValue(sharedInstance(run, bean.owner), bean), args, at);
  }
  const target = definite(functionOf(run, bean));
  const method = METHODS.find((name) => target.kind === 'instance' && findMethod(target, name, undefined, at));
  const isConsumer = bean && 'params' in bean && bean.returns?.name.endsWith('Consumer');
  const input = bean && given.kind === 'unknown' ? typed(given, inputTypeOf(bean), scopeAt(run, bean)) : given;
  const result = callMethod(target, method ?? (isConsumer ? 'accept' : 'apply'), [input], at);
  // A lambda's last expression is no result of a Consumer.
  return isConsumer ? unknown() : result;
}

function cycleOf(bound: Omit<Bound, 'cycle'>): Step[] {
  const { run, bean, rest, binding, site, batch } = bound;
  const beans = [bean, ...rest.map((name) => functionNamed(run, binding.environment, name))];
  const through = (first: Value): Value => beans.reduce((given, each) => call(run, each, given, bound), first);
  const at = { scope: scopeAt(run, site), site };
  const item = batch ? recordBatch() : record();
  const areOfFluxes = beans.every((each) => each && simpleName(inputTypeOf(each)?.name ?? '') === 'Flux');
  const steps = bound.isReactive
    ? stepsPerItem(at, FLUX, typed(item, inputTypeOf(bean)?.args[0], at.scope), areOfFluxes ? through : () => unknown())
    : run.trace(() => through(item));
  // A comment above a bean speaks of the function that it makes.
  const unit = isListener(bean) ? undefined : run.program.unitAt(bean);
  const latency = unit && run.program.notes(unit).latencies.get(bean);
  if (batch) return withLatency(steps, latency, site);
  return forEachRecord(withRetries(bound, underLatency(steps, latency, 'the handler', site)));
}

function overrunOf(bound: Bound): string {
  if (bound.batch) return 'the batch runs again';
  const { value } = ackModeOf(bound);
  return value === 'BATCH' ? REDELIVERED.batch : value === 'RECORD' ? REDELIVERED.record : REDELIVERED.uncommitted;
}

/** A function that this profile does not bind to Kafka is dormant, and is not traced. */
export function consumerOf(run: Run, input: Input, isBound: boolean): Consumer {
  const { bean, binding } = input;
  const site = bean.nameSite;
  const dormant = isBound ? switchedOffBy(run, binding.environment, bean) : 'profile';
  if (dormant) takeAsDeployed(run);
  const properties = binding.properties(run, site);
  const [batchMode, rebalances] = [binding.common('consumer.batch-mode'), binding.kafka('auto-rebalance-enabled')];
  const takes = inputTypeOf(bean);
  const takesList = [takes, takes?.args[0], takes?.args[0]?.args[0]]
    .slice(0, takes?.name === 'Flux' ? 3 : 2)
    .some((type) => type?.name === 'List');
  const setUp: Omit<Bound, 'cycle'> = {
    ...input,
    run,
    site,
    properties,
    group: entryOf(properties, 'group.id') ?? binding.common('group'),
    batch: batchMode ? (says(batchMode, 'true') ?? takesList) : takesList && binding.environment.remote !== undefined,
    isReactive: REACTIVE.test(simpleName(takes?.name ?? '')),
    assigned: rebalances !== undefined && says(rebalances, 'false') === true,
    customizers: ['ListenerContainerCustomizer', 'ListenerContainerWithDlqAndRetryCustomizer'].flatMap((name) =>
      textsWith(run, name, JVM_EXTENSIONS),
    ),
  };
  const bound: Bound = { ...setUp, cycle: isBound ? cycleOf(setUp) : [] };
  const own = (limit: Limit | undefined): Limit | undefined =>
    limit && { ...limit, override: (value) => binding.addClientKey(limit.name, String(value)) };
  const limits = javaLimits(run, properties);
  const destination = binding.common('destination');
  const topics = binding.kafka('destination-is-pattern')
    ? undefined
    : destination
      ? stringOf(destination)
      : binding.name;
  return {
    client: 'spring-cloud-stream',
    site,
    handler: bean,
    language: scopeAt(run, site).language,
    run,
    dormant,
    group: textSetting('group', stringOf(bound.group) === '' ? undefined : bound.group),
    topics: commaSeparated(topics),
    addresses: entryOf(properties, BOOTSTRAP_SERVERS),
    batch: own(limits.batch),
    deadline: bound.assigned ? undefined : own(limits.deadline),
    cycle: bound.cycle,
    ownsLoop: false,
    overrun: overrunOf(bound),
    stopping: () => ({
      afterRecord: !bound.batch && bound.customizers.some((text) => text.includes('topImmediate')),
      stopAfterRecord: () => [],
    }),
    ...commitFacts(bound),
    ...failureFacts(bound),
    ...flowFacts(bound),
    ...settingFacts(bound),
  };
}
