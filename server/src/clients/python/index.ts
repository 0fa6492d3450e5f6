import { AIOKAFKA, CONFLUENT } from '../../catalog/python/kafka';
import { isOfType } from '../../catalog';
import type { Expr, Unit } from '../../program/form';
import { Run } from '../../program/interpreter/run';
import { nameOf, nodesIn } from '../../program/walk';
import { calledName } from '../../program/written';
import { textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';
import { applicationAround } from '../applications';
import type { Client, Consumer } from '../consumer';
import { distinct, withGroupLatency } from '../cycle';
import { loopsAt, type PollLoop } from '../loops/poll-loop';
import { confluentConsumer } from './confluent';
import { keywordConsumer } from './keywords';
import { pythonLoop } from './loop';

/** kafka-python, aiokafka and confluent-kafka. */

const POLLS = /^(poll|consume|getone|getmany)$/;
const MAY_POLL = /\.(poll|consume|getone|getmany)\b|KafkaConsumer|\bin (enumerate\()?[\w.]*(consumer|kafka)/i;
const MAKES =
  /(\w+)[ \t]*(?::[^=\n]+)?=[ \t]*(?:await )?[\w.]*consumer\w*\(|consumer\w*\([^]*?\) as (\w+)|(\w+): *[\w.]*Consumer\b/gi;

/** The expressions that may poll: calls by their names, and what loops iterate by its. */
function candidatesIn({ main, source }: Unit): Expr[] {
  const holders = new Set(Array.from(source.text.matchAll(MAKES), (match) => match[1] ?? match[2] ?? match[3]));
  const mayBeOne = (expr: Expr): boolean => {
    const name = nameOf(expr.kind === 'call' || expr.kind === 'new' ? expr.callee : expr) ?? '';
    return (
      holders.has(name) ||
      (expr.kind === 'member' && /^_?consumer$/.test(nameOf(expr.object) ?? '')) ||
      /consumer(?!s)|kafka|^_?(client|reader|stream)$/i.test(name) ||
      (expr.kind === 'this' && /class \w+\(.*KafkaConsumer/.test(source.text))
    );
  };
  const nodes = nodesIn(main.body ?? []);
  const dropped = new Set(
    nodes.flatMap((node) =>
      node.kind === 'evaluate' ? (node.value.kind === 'await' ? node.value.value : node.value) : [],
    ),
  );
  return nodes.flatMap((node) => {
    if (node.kind === 'each') return mayBeOne(node.iterable) ? node.iterable : [];
    if (node.kind !== 'call' || dropped.has(node)) return [];
    if (calledName(node) === 'next' && node.args.slice(0, 1).some(mayBeOne)) return node;
    const isMoved = node.args.some((arg) => arg.kind === 'member' && POLLS.test(arg.name));
    return isMoved || (POLLS.test(calledName(node)) && !/producer/i.test(textOf(node.callee))) ? node : [];
  });
}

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
    const found = candidatesIn(unit).flatMap((expr) => loopsAt(new Run(application), expr).map(consumerOf));
    return distinct(found).map((consumer) => [withGroupLatency(consumer, project)]);
  },
};
