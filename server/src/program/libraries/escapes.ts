import { isOfType } from '../../catalog';
import type { CallSite } from '../values';

import { open } from '../builtins/maps';
import { marksOf } from '../marks';
import { type LibraryCall, type Value } from '../values';

/** What a call that is not followed may do to the things that it is given. */

/** Calls that may fill in the fields of an object passed to them. */
const FILLS = /copy|^map|populate|update|merge|assign|fill/i;

const CONFIGURES = /^(config|customi[sz]e|apply|add|enrich|load|fill|populate|merge|copy|override|setup|init)/i;

/** Libraries whose static functions only read a map. */
const READERS = [/^(java|org\.(slf4j|springframework|apache\.(kafka|logging)))\./];

/** A library's function that is given a client or a map, and whose result is dropped, may be setting it up. */
export function handOver({ scope, site, receiver, name, args: [first, ...more] }: LibraryCall): void {
  const { run } = scope;
  if (run.discarded !== site || !first) return;
  const isStatic = !receiver.opaque && !receiver.parent;
  if (first.kind === 'library' && isStatic && name !== 'new' && more.length === 0) first.opaque = true;
  const isForeign = isStatic && scope.language.classScoped && !isOfType(receiver.routes, READERS);
  if (!isForeign && !CONFIGURES.test(name)) return;
  for (const arg of [first, ...more]) if (arg.kind === 'map') open(run, arg, site);
}

export function fillIn(name: string, args: Value[]): void {
  if (!FILLS.test(name)) return;
  for (const arg of args)
    if (arg.kind === 'instance' && arg.origin === 'made') Object.assign(arg, { origin: 'data', marks: marksOf(args) });
}

/** Code of the project's that is not followed may put anything in a map, or set anything on a client, that it is given. */
export function loseSightOf(args: readonly Value[], { scope: { run }, site }: CallSite): void {
  for (const arg of args) {
    const known = arg.kind === 'deferred' ? arg.value : arg;
    if (known?.kind === 'map') open(run, known, site);
    if (known?.kind === 'library' && known.madeBy) known.opaque = true;
  }
}
