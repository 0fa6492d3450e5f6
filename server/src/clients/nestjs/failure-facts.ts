import { NEST_MICROSERVICES, NEST_RETHROWS_SINCE } from '../../catalog/nest';
import { declaredLibrary } from '../../program/interpreter/run';
import { lazily } from '../../text/once';
import { atLeast } from '../../workspace/versions';
import type { Consumer } from '../consumer';
import type { Running } from '../kafkajs/running';
import { skipUndecodable } from '../kafkajs/skip-undecodable';
import { textsWith } from '../mentions';
import type { Handler } from './handlers';

const PLAIN_DECORATORS = /^(Controller|Injectable|(Event|Message)Pattern|Use(Pipes|Guards)|Api\w+)$/;
const GLOBAL_WRAPPERS = ['useGlobalFilters', 'useGlobalInterceptors', 'APP_FILTER', 'APP_INTERCEPTOR'];

/** A filter, an interceptor or a decorator may absorb what a handler throws. */
const mayAbsorb = ({ scope: { run, language } }: Running, { fn, controller, isWrapped }: Handler): boolean =>
  isWrapped ||
  [...fn.annotations, ...controller.annotations].some(({ name }) => !PLAIN_DECORATORS.test(name)) ||
  GLOBAL_WRAPPERS.some((word) => textsWith(run, word, language.extensions).length > 0);

export function failureFacts(running: Running, handler: Handler): Pick<Consumer, 'failure' | 'failures'> {
  const version = declaredLibrary(running.scope.run.application, NEST_MICROSERVICES)?.version;
  const isRedelivered = lazily(
    () => !handler.replies && atLeast(version, NEST_RETHROWS_SINCE) && !mayAbsorb(running, handler),
  );
  return {
    failure: handler.replies
      ? 'Nest sends the error as its reply'
      : 'the message is delivered again, unless an exception filter absorbs the error',
    failures: {
      thrown: () => (isRedelivered() ? { kind: 'handled' } : undefined),
      deserializers: () => [],
      answersSender: handler.replies,
      get unparsed(): Consumer['failures']['unparsed'] {
        return isRedelivered()
          ? (parse) => ({
              outcome: 'Nest has the message delivered again without end, so its partition never moves',
              advice: 'Catch it, and skip or dead-letter the message.',
              remedies: () => skipUndecodable(running, parse),
            })
          : undefined;
      },
    },
  };
}
