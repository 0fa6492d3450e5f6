import { NEST_MICROSERVICES } from '../../catalog/nest';
import type { Annotation, Unit } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { annotationNames } from '../../program/objects/types';
import type { Known } from '../../program/values';
import { type Node, nodesIn } from '../../program/walk';
import { perNode } from '../../text/once';

/** A file's code, with the arguments of its classes' decorators, where modules are described. */
export const nodesWithDecorators = perNode((unit: Unit): Node[] => {
  const decorators = unit.types.flatMap(({ annotations }) => annotations);
  const members = unit.types.flatMap(({ methods }) => methods.flatMap(({ body }) => body ?? []));
  const args = decorators.flatMap(({ elements }) => [...elements.values()]);
  return [...new Set(nodesIn([...(unit.main.body ?? []), ...members, ...args]))];
});

/** The name that a decorator has in `@nestjs/microservices`, whatever it was imported as. */
export const microserviceName = (run: Run, annotation: Annotation): string | undefined =>
  annotationNames(run, annotation)
    .find((name) => name.startsWith(NEST_MICROSERVICES))
    ?.replace(/^.*\./, '');

/** The member of `Transport` that a value is. */
export function transportOf(value: Known | undefined): string | undefined {
  const path = value?.kind === 'library' ? value.routes[0]?.path : undefined;
  return path?.at(-2) === 'Transport' ? path.at(-1) : undefined;
}
