import { isStrictDeserializer } from '../catalog/failures';
import type { Expr, Stmt, TypeDecl } from '../program/form';
import { callValue } from '../program/interpreter/calls';
import { scopeAt } from '../program/interpreter/modules';
import type { Run } from '../program/interpreter/run';
import { definite } from '../program/marks';
import { sharedInstance } from '../program/objects/instances';
import { callMethod } from '../program/objects/members';
import { ancestryOf, resolveType } from '../program/objects/types';
import type { Step } from '../program/steps';
import { isNull, type Known, type MapValue, stringOf, unknown, type Value } from '../program/values';
import { nodesIn } from '../program/walk';
import { simpleName } from '../text/names';
import { type Site, textOf } from '../text/source';
import { JVM_EXTENSIONS } from '../workspace/stacks';

/** The deserializers of a consumer built on kafka-clients that may throw. */

export type Part = 'key' | 'value';

export const PARTS: readonly Part[] = ['value', 'key'];

export interface Chosen {
  part: Part;
  name: string;
  site: Site;
  /** As an object given to a constructor or a setter, or else as a class among the properties. */
  as: 'object' | 'class';
  /** Absent where a config file names it. */
  expr?: Expr;
  value: Known;
  steps?: Step[];
}

/** An object that code gives in place of the setting. */
export interface Given {
  value: Value | undefined;
  expr: Expr | undefined;
}

function classNamed(run: Run, name: string): TypeDecl | undefined {
  const { program } = run;
  const units = JVM_EXTENSIONS.flatMap((ending) => program.workspace.named(simpleName(name) + ending)).flatMap(
    (path) => program.unit(path) ?? [],
  );
  return units.flatMap(({ namespace, types }) =>
    types.filter((type) => [namespace ?? [], type.name].flat().join('.') === name),
  )[0];
}

/** The project's class, or the simple name of a library's. */
function classOf(run: Run, value: Known, expr: Expr | undefined): TypeDecl | string | undefined {
  const written = expr && /^([\w.]+)\.class\.get(Canonical)?Name\(\)$/.exec(textOf(expr))?.[1];
  if (written)
    return classOf(run, resolveType({ ref: { name: written, args: [] }, scope: scopeAt(run, expr) }), undefined);
  if (value.kind === 'type' || value.kind === 'instance') return value.type;
  if (value.kind === 'library') return value.opaque ? undefined : simpleName(value.routes[0]?.type ?? '');
  const name = stringOf(value)?.trim();
  return (
    name &&
    ((/^(org\.(apache\.kafka|springframework)|io\.confluent)\./.test(name) ? undefined : classNamed(run, name)) ??
      simpleName(name))
  );
}

/** A `try` whose every catch ends by throwing says that a record can be refused, whatever parser it calls. */
const refuses = (stmt: Stmt): boolean =>
  stmt.kind === 'try' &&
  stmt.catches.length > 0 &&
  stmt.catches.every(({ body }) => {
    const exits = nodesIn(body, false).filter((node) => node.kind === 'exit');
    return exits.length === 1 && exits[0] === body.at(-1) && exits[0]?.how === 'throw';
  });

function describe(run: Run, value: Known, expr: Expr | undefined): Pick<Chosen, 'name' | 'steps'> | undefined {
  const type = classOf(run, value, expr);
  if (typeof type !== 'object') return type !== undefined && isStrictDeserializer(type) ? { name: type } : undefined;
  const { types, libraries } = ancestryOf(run, type);
  const name = type.name || 'Its deserializer';
  const overloads = types.flatMap(({ methods }) => methods).filter((fn) => fn.name === 'deserialize' && fn.body);
  // The client calls the overload that takes headers, which by default calls the other.
  const own = overloads.find(({ params }) => params.length === 3) ?? overloads[0];
  if (!own) return libraries.some(({ use }) => isStrictDeserializer(simpleName(use.ref.name))) ? { name } : undefined;
  if (own.body?.some(refuses)) return { name };
  const self = value.kind === 'instance' ? value : sharedInstance(run, type);
  const args = own.params.map((_, i) => unknown(i === own.params.length - 1 ? { record: true } : {}));
  const at = { scope: scopeAt(run, own), site: own.nameSite };
  return { name, steps: run.trace(() => callMethod(self, 'deserialize', args, at)) };
}

function objectIn(run: Run, part: Part, value: Known, expr: Expr): Chosen | undefined {
  // A factory may be given a supplier, to make one for each consumer.
  const isSupplier = value.kind === 'native' || (value.kind === 'function' && value.fn.params.length === 0);
  const made = isSupplier
    ? definite(run.quietly(() => callValue(value, [], { scope: scopeAt(run, expr), site: expr })))
    : value;
  const known = describe(run, made, undefined);
  return known && { ...known, part, site: expr, as: 'object', expr: isSupplier ? undefined : expr, value: made };
}

export function deserializerOf(run: Run, part: Part, properties: MapValue, given?: Given): Chosen | undefined {
  const object = given?.value && definite(given.value);
  if (object && !isNull(object)) return given.expr && objectIn(run, part, object, given.expr);
  const cell = properties.entries.get(`${part}.deserializer`);
  if (!cell?.value) return undefined;
  const value = definite(cell.value);
  const writing = cell.writings?.at(-1);
  const isInConfig = value.kind === 'constant' && value.bare === true;
  const site = isInConfig ? value.site : (writing?.expr ?? writing?.keySite);
  const known = site && describe(run, value, writing?.expr);
  return known && { ...known, part, site, as: 'class', expr: isInConfig ? undefined : writing?.expr, value };
}
