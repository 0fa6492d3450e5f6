import { isOfType } from '../../catalog';
import { NEST_CQRS } from '../../catalog/nest';
import { sharedInstance } from '../../program/objects/instances';
import { callMethod } from '../../program/objects/members';
import type { LibraryCall, Value } from '../../program/values';
import { nameOf } from '../../program/walk';
import { unitsWith } from '../../program/written';

/** A command or a query runs the class whose decorator names it. */
export function executeOnBus(call: LibraryCall): Value | undefined {
  const { receiver, name, args, scope, site } = call;
  const [message] = args;
  if (name !== 'execute' || message?.kind !== 'instance' || !isOfType(receiver.routes, [NEST_CQRS])) return undefined;
  const wanted = message.type.name;
  const [handler, another] = [...unitsWith(scope.run, site, `Handler(${wanted})`)]
    .flatMap(({ types }) => types)
    .filter(({ annotations }) =>
      annotations.some(({ name: decorator, elements }) => {
        const given = elements.get('value');
        return /^(Command|Query)Handler$/.test(decorator) && given && nameOf(given) === wanted;
      }),
    );
  return handler && !another ? callMethod(sharedInstance(scope.run, handler), 'execute', [message], call) : undefined;
}
