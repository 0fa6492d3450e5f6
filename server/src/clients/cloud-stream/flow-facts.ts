import { STREAM } from '../../catalog/settings/cloud-stream';
import { constantOf, stringOf, writtenCall } from '../../program/values';
import { rewrite } from '../config/value-faults';
import type { FlowFacts, Membership } from '../facts/flow-facts';
import { instanceIdIn } from '../membership';
import { isPartOfStopping, usesNamed } from '../pausing';
import { conditionOf } from '../spring/membership';
import type { Bound } from './bound';
import { isListener } from './functions';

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
  pausing: {
    pauseAt(site) {
      const { run } = bound;
      const pause = writtenCall(site);
      if (!pause || isPartOfStopping(run, pause)) return undefined;
      return { total: false, resumes: () => usesNamed(run, pause, ['resume'], () => true), addResume: () => [] };
    },
  },
});
