import { isOfType } from '../../catalog';
import { KAFKAJS_PAYLOAD } from '../../catalog/kafka';
import { mapOf } from '../../program/builtins/maps';
import { spawnCall, waitFor } from '../../program/builtins/pending';
import type { Annotation, FunctionDecl, TypeDecl, Variable } from '../../program/form';
import { invoke } from '../../program/interpreter/calls';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import { renewAllowance } from '../../program/interpreter/summaries';
import { callLibrary } from '../../program/libraries/library';
import { definite } from '../../program/marks';
import { sharedInstance } from '../../program/objects/instances';
import { methodValue } from '../../program/objects/members';
import { recordPart } from '../../program/records/parts';
import type { Step } from '../../program/steps';
import { type CallSite, force, library, native, record, unknown, type Value } from '../../program/values';
import { nodesIn } from '../../program/walk';
import { simpleName } from '../../text/names';
import type { Site } from '../../text/source';
import { forEachRecord } from '../cycle';
import { described } from '../kafkajs/payload';
import { textsWith } from '../mentions';
import { stringsOf } from '../settings';
import { microserviceName, transportOf } from './decorators';
import { patternIn } from './patterns';

/** A method with `@EventPattern` or `@MessagePattern`. */
export interface Handler {
  fn: FunctionDecl;
  controller: TypeDecl;
  pattern: Annotation;
  /** That decorator is the project's own. */
  isWrapped: boolean;
  topics: string[];
  /** The transport that it names, or whose context it takes. */
  transport?: string;
  /** It returns something for Nest to send back. */
  replies: boolean;
}

export const isKafkaContext = ({ type }: Variable): boolean => simpleName(type?.name ?? '') === 'KafkaContext';

export const handlersOf = (run: Run, controller: TypeDecl): Handler[] =>
  controller.methods.flatMap((fn) => {
    const [pattern] = fn.annotations.flatMap((each) => patternIn(run, each) ?? []);
    if (!pattern || !fn.body) return [];
    const [named, context] = [
      pattern.transport,
      fn.params.find(({ type }) => /(Kafka|Rmq|Nats|Redis|Mqtt|Tcp)Context$/.test(type?.name ?? '')),
    ];
    const returns = nodesIn(fn.body, false).some((node) => node.kind === 'exit' && node.how === 'return' && node.value);
    return {
      fn,
      controller,
      pattern: pattern.annotation,
      isWrapped: pattern.isWrapped,
      topics: stringsOf(pattern.topics),
      transport: transportOf(named && force(named)) ?? (context && (isKafkaContext(context) ? 'KAFKA' : 'another')),
      replies: returns && pattern.name === 'MessagePattern',
    };
  });

function contextOf(run: Run, site: Site): Value {
  const kafkaJs = (name: string): Value => ({
    ...library(),
    routes: [{ type: 'kafkajs', path: [name] }],
    opaque: true,
  });
  const getters: Record<string, Value | undefined> = {
    getMessage: record(),
    getTopic: recordPart('topic', site),
    getPartition: recordPart('partition', site),
    getHeartbeat: described('heartbeat').heartbeat,
    getConsumer: kafkaJs('consumer'),
    getProducer: kafkaJs('producer'),
  };
  const entries = Object.entries(getters).map(([name, value]): [string, Value] => [
    name,
    native(() => value ?? unknown()),
  ]);
  return { ...mapOf(run, site, Object.fromEntries(entries)), openedAt: site };
}

/** Without decorators, a handler takes the payload and then the context. */
function argumentsOf(run: Run, { fn, pattern }: Handler): Value[] {
  const isDecorated = fn.params.some(({ annotations }) => annotations.length > 0);
  return fn.params.map(({ annotations }, position) => {
    const isContext = isDecorated ? annotations.some((each) => microserviceName(run, each) === 'Ctx') : position === 1;
    return isContext ? contextOf(run, pattern.nameSite) : unknown({ record: true });
  });
}

/** An interceptor or a decorator of the project's that sends heartbeats is taken to cover every handler. */
const isKeptAlive = ({ scope: { run, language } }: CallSite): boolean =>
  textsWith(run, 'getHeartbeat', language.extensions).some((text) =>
    /\bintercept\(|\bdescriptor\.value\s*=/.test(text),
  );

export function cycleOf(run: Run, handler: Handler): Step[] {
  const { fn, controller, pattern } = handler;
  const at = { scope: scopeAt(run, fn), site: pattern.nameSite };
  renewAllowance(run);
  const steps = run.trace(() => {
    if (isKeptAlive(at))
      spawnCall(at, () => callLibrary(library(KAFKAJS_PAYLOAD), 'heartbeat', [], at), { timer: true });
    const target = methodValue(sharedInstance(run, controller), fn);
    const result = definite(waitFor(run, invoke(target, argumentsOf(run, handler), at)));
    // Nest subscribes to an observable that is returned, and waits for its end.
    if (result.kind === 'library' && result.madeBy && isOfType(result.routes, ['@nestjs/axios']))
      waitFor(run, callLibrary(result, 'toPromise', [], result.madeBy));
  });
  return forEachRecord(steps);
}
