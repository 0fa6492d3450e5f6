import { OWN_MODEL } from '../../catalog/python/data';
import { py } from '../../catalog/python/model';
import { ancestryOf } from '../../program/objects/types';
import { type CallSite, type Known, library, type Value } from '../../program/values';
import { textOf } from '../../text/source';

/** Code that looks for the row first, or clears it, in a way that a trace does not follow. */
const GUARDS = /DoesNotExist|\.delete\(\)|IntegrityError/;

/** `Order.objects`, for a model whose keys are all in sight and whose rows are saved in the usual way. */
export function managerOf(self: Known, name: string, { scope }: CallSite): Value | undefined {
  if (name !== 'objects' || self.kind !== 'type' || GUARDS.test(textOf(scope.frame.fn))) return undefined;
  const { types, libraries } = ancestryOf(scope.run, self.type);
  const bases = types.flatMap(({ supertypes }) => supertypes);
  const isPlain =
    libraries.length > 0 &&
    bases.length === types.length - 1 + libraries.length &&
    libraries.every(({ type: { routes } }) => routes[0]?.type === py('django') && routes[0].path.at(-1) === 'Model') &&
    !types.some(({ fields, methods }) => [...fields, ...methods].some((each) => /^(objects|save)$/.test(each.name)));
  const routes = [{ type: py('django'), path: [OWN_MODEL, name] }];
  return isPlain ? { ...library(), routes, owner: self.type } : undefined;
}
