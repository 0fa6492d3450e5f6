import { callsNamed, functionAround } from '../../program/walk';
import { receiverOf, variableAt } from '../../program/written';
import { contains, siteKey, textOf } from '../../text/source';
import type { FlowFacts, Membership } from '../facts/flow-facts';
import { isAllKnown } from '../membership';
import { entryOf } from '../settings';
import { pausingOf } from './pausing';
import type { Running } from './running';

function membershipOf({ scope: { run, unit }, call, receiver, config, client }: Running): Membership {
  const seen = receiver.kind === 'library' ? receiver.uses.filter(({ name }) => name === 'subscribe') : [];
  const holder = variableAt(run, receiverOf(call));
  const written = callsNamed(unit, 'subscribe').filter((each) => variableAt(run, receiverOf(each)) === holder);
  const isKnown = seen.every(
    ({ args: [options] }) =>
      options?.kind === 'map' && isAllKnown(entryOf(options, 'topics') ?? entryOf(options, 'topic')),
  );
  // A consumer that is made apart from this function may be given to another as well.
  const made = receiver.kind === 'library' ? receiver.madeBy?.site : undefined;
  const isLongLived = made && holder && !contains(functionAround(unit, call), holder) && made.source === unit.source;
  const options = client?.kind === 'map' ? client.site : config.site;
  return {
    joins: 'subscribes',
    showsAllTopics: seen.length > 0 && isKnown && written.every((each) => seen.some(({ site }) => site === each)),
    needsOneSubscription: 'KafkaJS’s group leader shares out only its own topics, among all members',
    madeAt: isLongLived && !('static' in holder) ? made : undefined,
    serversFrom: /\bbrokers\s*:[^,]*?(process\.env\W+\w+)/.exec(textOf(options))?.[1] ?? siteKey(options),
    // A file that exports nothing is a script.
    programs: () => (unit.exports.length === 0 && !/\bexports\b/.test(unit.source.text) ? [unit.source.path] : []),
  };
}

export const flowFacts = (running: Running): FlowFacts => ({
  membership: () => membershipOf(running),
  pausing: pausingOf(running),
});
