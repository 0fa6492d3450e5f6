import type { TypeDecl } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import { evaluateAsWritten } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import type { Run } from '../../program/interpreter/run';
import { definite, join } from '../../program/marks';
import { methodValue } from '../../program/objects/members';
import { objectOf } from '../../program/objects/typed';
import { native, unknown, type Value } from '../../program/values';
import { functionsOf, nodesIn } from '../../program/walk';
import { textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';

/** Handlers that no call names: an event's subscribers, and methods that reflection finds. */

/** Before an event's name, the member that gives its subscribers. */
export const EVENT = '%event ';

const MAX_SUBSCRIBERS = 4;

/** Any one of the functions that the application adds to events of this name. */
export function subscribersOf(run: Run, event: string): Value {
  const { program, modules } = run.application;
  const adds = new RegExp(String.raw`^[\w.]*\b${event} \+=`);
  const paths = program.workspace.mentioning(`${event} +=`, { extensions: SOURCES.csharp.extensions, modules });
  const added = (paths.length > MAX_SUBSCRIBERS ? [] : paths)
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap((unit) => nodesIn([unit.main, ...functionsOf(unit)].flatMap(({ body }) => body ?? [])))
    .flatMap((node) => (node.kind === 'opaque' && adds.test(textOf(node)) ? node.parts : []));
  const subscribers = [...new Set(added)].flatMap((expr) =>
    run
      .with({ watch: undefined, focus: undefined }, () =>
        observe(run, expr, (scope) => ({ seen: [evaluateAsWritten(scope, expr)], value: unknown() }), 1),
      )
      .slice(0, 1),
  );
  return join(subscribers);
}

/** What `GetMethod` gives. Its `Invoke` runs any one of the overloads. */
export function methodNamed(type: TypeDecl, name: string | undefined): Value | undefined {
  const overloads = type.methods.filter((fn) => fn.name === name && fn.body);
  if (overloads.length === 0) return undefined;
  return native(([target = unknown(), given = unknown()], at) => {
    const [self, args] = [objectOf(target), definite(given)];
    if (self.kind !== 'instance' || args.kind !== 'list') return unknown();
    return callValue({ kind: 'choice', options: overloads.map((fn) => methodValue(self, fn)) }, args.items, at);
  });
}
