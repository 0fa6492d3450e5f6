import { isOfType } from '../../catalog';
import { SARAMA } from '../../catalog/go/model';
import type { ExprOf, FunctionDecl, Unit } from '../../program/form';
import { evaluateArguments } from '../../program/interpreter/call-expressions';
import { evaluate } from '../../program/interpreter/expressions';
import { moduleScope } from '../../program/interpreter/modules';
import { type Activation, activationsOf, observe } from '../../program/interpreter/reach';
import type { Run } from '../../program/interpreter/run';
import { Construction } from '../../program/libraries/construction';
import { definite } from '../../program/marks';
import { objectOf } from '../../program/objects/typed';
import {
  force,
  type Instance,
  library,
  type Library,
  type LibraryCall,
  unknown,
  type Value,
} from '../../program/values';
import { callsNamed, functionsOf } from '../../program/walk';
import { unitsWith } from '../../program/written';
import { folderOf } from '../../workspace/paths';

/** Sarama calls a handler's `ConsumeClaim` for whichever group's `Consume` was given that handler. */
export interface Consumption {
  call: ExprOf<'call'>;
  /** The call that made the group, if it is in sight. */
  made: LibraryCall | undefined;
  topics: Value;
  handler: Instance;
}

function consumptionsAt(run: Run, call: ExprOf<'call'>): Consumption[] {
  const { callee } = call;
  if (callee.kind !== 'member') return [];
  return observe(run, call, (scope) => {
    const group = objectOf(evaluate(scope, callee.object));
    const [, topics = unknown(), given = unknown()] = evaluateArguments(scope, call);
    const known = objectOf(given);
    const handlers = known.kind === 'choice' ? known.options.map(force) : [known];
    const isGroup = group.kind === 'library' && isOfType(group.routes, SARAMA);
    const made = new Construction(() => false).add(group).calls.find(({ name }) => name.startsWith('NewConsumerGroup'));
    const seen = handlers.flatMap((handler) =>
      isGroup && handler.kind === 'instance' ? { call, made, topics: definite(topics), handler } : [],
    );
    return { seen, value: unknown() };
  });
}

const isOwnerOf = ({ type }: Instance, fn: FunctionDecl): boolean =>
  fn.params[0]?.type?.name === `*${type.name}` && folderOf(type.source.path) === folderOf(fn.source.path);

function opaque(name: string): Library {
  const made = library(...SARAMA);
  return { ...made, routes: made.routes.map(({ type }) => ({ type, path: [name] })), opaque: true };
}

/** Has each `ConsumeClaim` of a file run as Sarama runs it, and tells by its claim which consumption that is for. */
export function activateClaims(run: Run, unit: Unit): Map<Library, Consumption> {
  const claims = new Map<Library, Consumption>();
  const methods = functionsOf(unit).filter(({ name, params }) => name === 'ConsumeClaim' && params.length === 3);
  if (methods.length === 0) return claims;
  const consumptions = [...unitsWith(run, unit.main, '.Consume(', (text) => /sarama|ConsumerGroup/.test(text))]
    .flatMap((each) => callsNamed(each, 'Consume'))
    .flatMap((call) => (call.kind === 'call' && call.args.length === 3 ? consumptionsAt(run, call) : []));
  for (const fn of methods) {
    const activationFor = (consumption?: Consumption): Activation => {
      const claim = opaque('ConsumerGroupClaim');
      if (consumption) claims.set(claim, consumption);
      const args = [consumption?.handler ?? unknown(), opaque('ConsumerGroupSession'), claim];
      return { target: { kind: 'function', fn, outer: moduleScope(run, unit) }, args };
    };
    const own = consumptions.filter(({ handler }) => isOwnerOf(handler, fn));
    run
      .table<FunctionDecl, Activation[]>(activationsOf)
      .set(fn, own.length > 0 ? own.map(activationFor) : [activationFor()]);
  }
  return claims;
}
