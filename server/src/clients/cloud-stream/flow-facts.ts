import { STREAM } from '../../catalog/settings/cloud-stream';
import { constantOf, stringOf } from '../../program/values';
import { receiverOf, variableAt } from '../../program/written';
import { textOf } from '../../text/source';
import { rewrite } from '../config/value-faults';
import type { FlowFacts, Membership } from '../facts/flow-facts';
import { instanceIdIn } from '../membership';
import { plainPausing } from '../pausing';
import { harmInContainer } from '../spring/flow-facts';
import { conditionOf } from '../spring/membership';
import type { Bound } from './bound';
import { isListener } from './functions';

const CONSUMER_HEADER = /\bCONSUMER\b|"kafka_consumer"/;

function membershipOf({ bean, binding, properties, assigned }: Bound): Membership {
  const owner = 'params' in bean ? bean.owner : undefined;
  const startsItself = binding.common('consumer.auto-startup');
  const key = binding.pathOf(STREAM, 'group').join('.');
  const own = constantOf(binding.environment.get(key));
  return {
    // Several `@StreamListener`s may share one consumer.
    joins: isListener(bean) ? undefined : assigned ? 'assigns' : 'subscribes',
    showsAllTopics: false,
    instanceId: instanceIdIn(properties, () => true),
    serversFrom: `binder ${stringOf(binding.common('binder')) ?? ''}`,
    condition: [bean, owner].map((each) => each && conditionOf(each)).join('') || undefined,
    onDemand: startsItself !== undefined && stringOf(startsItself) !== 'true',
    programs: () => [],
    regroup: (id) => own && rewrite(own, id),
  };
}

export const flowFacts = (bound: Bound): FlowFacts => ({
  membership: () => membershipOf(bound),
  confinement: {
    harmOf: harmInContainer(({ site }) => {
      const receiver = receiverOf(site);
      return CONSUMER_HEADER.test(textOf(variableAt(bound.run, receiver)?.init ?? receiver ?? site));
    }),
    intrusions: () => [],
  },
  pausing: plainPausing(bound.run),
});
