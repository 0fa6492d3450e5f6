import { isOfType } from '../../catalog';
import { SPRING_KAFKA } from '../../catalog/kafka';
import type { Expr, ExprOf, Unit } from '../../program/form';
import { evaluate } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import { Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { definite } from '../../program/marks';
import { findMethod, methodValue } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import { ancestryOf } from '../../program/objects/types';
import { type FunctionValue, type Library, unknown, type Value } from '../../program/values';
import { callsNamed, mentionsIn, nodesAround } from '../../program/walk';
import { simpleName } from '../../text/names';
import type { Consumer } from '../consumer';
import { topicsOf } from '../settings';
import { containerOf } from './container';
import type { SpringApplication } from './framework';
import { consumerOf } from './listener';

/** Consumers whose listener is handed to a container in code. */

export const REGISTERS = ['setMessageListener', 'setupMessageListener'];
/** Kotlin assigns to this, for the setter. */
export const LISTENER_PROPERTY = 'messageListener';

/** A call or an assignment that gives `listener` to the object of `member`. */
interface Handover {
  expr: Expr;
  member: ExprOf<'member'>;
  listener: Expr;
}

interface Registration {
  /** The container, or `ContainerProperties` made on their own. */
  target: Library;
  handlers: FunctionValue[];
  batch: boolean;
}

const isBatchType = ({ name }: { name: string }): boolean => /^Batch\w*MessageListener$/.test(simpleName(name));

function listenerIn(scope: Scope, expr: Expr): Omit<Registration, 'target'> {
  if (expr.kind === 'cast') {
    const { handlers, batch } = listenerIn(scope, expr.value);
    return { handlers, batch: batch || isBatchType(expr.type) };
  }
  const [holder, method] = expr.kind === 'reference' ? [expr.object, expr.name] : [expr, 'onMessage'];
  const object = objectOf(evaluate(scope, holder));
  if (object.kind === 'function') return { handlers: [object], batch: false };
  if (object.kind !== 'instance' && object.kind !== 'type') return { handlers: [], batch: false };
  const fn = findMethod(object, method, undefined, { scope, site: expr });
  return {
    handlers: fn ? [methodValue(object, fn)] : [],
    batch: ancestryOf(scope.run, object.type).libraries.some(({ use }) => isBatchType(use.ref)),
  };
}

function registrationsAt(run: Run, { expr, member, listener }: Handover): Registration[] {
  return observe(run, expr, (scope) => {
    const receiver = objectOf(evaluate(scope, member.object));
    if (receiver.kind !== 'library' || !isOfType(receiver.routes, SPRING_KAFKA)) return { seen: [], value: unknown() };
    const owner = receiver.madeBy?.name === 'getContainerProperties' ? receiver.parent : undefined;
    return { seen: [{ target: owner ?? receiver, ...listenerIn(scope, listener) }], value: unknown() };
  });
}

function isPartition(source: Value): boolean {
  const known = definite(source);
  if (known.kind === 'list') return known.items.some(isPartition);
  return known.kind === 'library' && isOfType(known.routes, [/\.TopicPartition\w*Offset$/]);
}

function consumersAt(application: SpringApplication, handover: Handover): Consumer[] {
  const { environment } = application.framework;
  const run = new Run(application);
  const site = handover.member.nameSite;
  return registrationsAt(run, handover).map(({ target, handlers, batch }) => {
    const container = containerOf(run, environment, target, site);
    return consumerOf(run, environment, {
      site,
      handlers,
      container: { ...container, batch },
      topics: topicsOf(container.sources),
      assigned: container.sources.some(isPartition),
    });
  });
}

const callsIn = (unit: Unit): Handover[] =>
  REGISTERS.flatMap((name) => callsNamed(unit, name)).flatMap((expr) =>
    expr.callee.kind === 'member' && expr.args[0] ? { expr, member: expr.callee, listener: expr.args[0] } : [],
  );

const assignmentsIn = (unit: Unit): Handover[] =>
  mentionsIn(unit, LISTENER_PROPERTY).flatMap((member) =>
    member.kind === 'member'
      ? nodesAround(unit, member).flatMap((expr) =>
          expr.kind === 'assign' && expr.target === member ? { expr, member, listener: expr.value } : [],
        )
      : [],
  );

export const registeredListeners = (unit: Unit, application: SpringApplication): Consumer[] =>
  [...callsIn(unit), ...assignmentsIn(unit)].flatMap((handover) => consumersAt(application, handover));
