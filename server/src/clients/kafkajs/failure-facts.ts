import { isOfType } from '../../catalog';
import { stringOf } from '../../program/values';
import type { FailureFacts } from '../facts/failure-facts';
import { entryOf } from '../settings';
import type { Running } from './running';
import { skipUndecodable } from './skip-undecodable';

export function failureFacts(running: Running): FailureFacts {
  const { options, batched } = running;
  return {
    failures: {
      thrown: () => ({ kind: 'handled' }),
      deserializers: () => [],
      unsent: 'the message stays uncommitted: KafkaJS retries it, or stops if the broker refused the send',
      unparsed: (parse, wrapped) => ({
        // KafkaJS takes a SyntaxError for a bug, and any other error for an outage.
        outcome:
          !wrapped && isOfType(parse.receiver.routes, ['global'])
            ? 'KafkaJS does not retry a SyntaxError: the consumer stops, as it will on the same message after each restart'
            : 'the message is delivered again at each restart of the consumer, so its partition never moves',
        advice: 'Catch it, and skip or dead-letter the message.',
        remedies: () => skipUndecodable(running, parse),
      }),
      refetchesUnmarked:
        batched && options.kind === 'map' && stringOf(entryOf(options, 'eachBatchAutoResolve')) === 'false',
    },
  };
}
