import { AIOKAFKA, CONFLUENT } from '../../catalog/python/kafka';
import { isOfType } from '../../catalog';
import { Run } from '../../program/interpreter/run';
import { SOURCES } from '../../workspace/stacks';
import { applicationAround } from '../applications';
import type { Client, Consumer } from '../consumer';
import { distinct, withGroupLatency } from '../cycle';
import { loopsAt, type PollLoop } from '../loops/poll-loop';
import { candidatesIn } from './candidates';
import { confluentConsumer } from './confluent';
import { keywordConsumer } from './keywords';
import { pythonLoop } from './loop';

/** kafka-python, aiokafka and confluent-kafka. */

const MAY_POLL = /\.(poll|consume|getone|getmany)\b|KafkaConsumer|\bin (\w+\()?[\w.]*(\[["']\w*)?(consumer|kafka)/i;

function consumerOf(found: PollLoop): Consumer {
  const loop = pythonLoop(found);
  const { routes } = loop.client;
  return isOfType(routes, CONFLUENT.types)
    ? confluentConsumer(loop)
    : keywordConsumer(loop, isOfType(routes, AIOKAFKA.types));
}

export const pythonClients: Client = {
  extensions: SOURCES.python.extensions,
  mayHold: (text) => /consumer/i.test(text) && MAY_POLL.test(text),
  find(unit, project): Consumer[][] {
    const application = applicationAround(unit, project);
    const found = candidatesIn(unit).flatMap(({ poll, giver }) =>
      loopsAt(new Run(application), poll, giver).map(consumerOf),
    );
    return distinct(found).map((consumer) => [withGroupLatency(consumer, project)]);
  },
};
