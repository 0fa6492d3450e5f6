import { routeName } from '../../catalog';
import { simpleName } from '../../text/names';
import type { Annotation, FunctionDecl, TypeDecl, TypeRef } from '../form';
import { scopeAt } from '../interpreter/modules';
import { perRun, type Run } from '../interpreter/run';
import { innerScope, type Scope } from '../interpreter/scope';
import { readName } from '../interpreter/variables';
import { force, type Known, type Library, type TypeUse, unknown, type Value } from '../values';
import { typesOf } from '../walk';
import { memberOf } from './members';

/** With more implementations than this, a call says too little about any one of them to be followed. */
const MAX_IMPLEMENTATIONS = 24;

/** The scope in which a type's declarations are read. */
export const typeScope = perRun((run, type: TypeDecl): Scope => {
  const outer = type.outer ? typeScope(run, type.outer) : scopeAt(run, type);
  return innerScope(outer, outer.frame, { type, self: { kind: 'type', type } });
});

/** A project's type, a library's, or unknown. */
export function resolveType({ ref, scope }: TypeUse): Known {
  const site = scope.unit.main;
  // A qualified name's package is part of its first segment.
  const [first = '', ...rest] = scope.language.classScoped
    ? ref.name.split(/(?<=(?:^|\.)[A-Z]\w*)\./)
    : ref.name.split('.');
  const root = readName(scope, { source: site.source, start: 0, end: 0, kind: 'name', name: first });
  const type = force(rest.reduce((value: Value, name) => memberOf(value, name, { scope, site }), root));
  return type.kind === 'type' || type.kind === 'library' ? type : unknown();
}

/** The qualified names that a library's type may have. */
const namesOf = (type: Known): string[] =>
  type.kind === 'library' ? type.routes.map((route) => routeName(route)) : [];

export interface Ancestry {
  /** The type itself, then its supertypes in the project, nearest first. */
  types: TypeDecl[];
  /** Its supertypes in libraries. */
  libraries: { type: Library; use: TypeUse }[];
}

export const ancestryOf: (run: Run, type: TypeDecl) => Ancestry = perRun(
  (run: Run, type: TypeDecl): Ancestry => {
    const ancestry: Ancestry = { types: [type], libraries: [] };
    const scope = typeScope(run, type).parent ?? scopeAt(run, type);
    for (const ref of type.supertypes) {
      const supertype = run.with({ unlimited: true }, () => resolveType({ ref, scope }));
      if (supertype.kind === 'library') ancestry.libraries.push({ type: supertype, use: { ref, scope } });
      if (supertype.kind !== 'type') continue;
      const inherited = ancestryOf(run, supertype.type);
      ancestry.types.push(...inherited.types.filter((each) => !ancestry.types.includes(each)));
      ancestry.libraries.push(...inherited.libraries.filter((each) => !ancestry.libraries.includes(each)));
    }
    return ancestry;
  },
  () => ({ types: [], libraries: [] }),
);

/** Looks in the type itself before its supertypes, whose files then need not be parsed. */
export function findInherited<T>(run: Run, type: TypeDecl, find: (type: TypeDecl) => T | undefined): T | undefined {
  const own = find(type);
  if (own !== undefined || type.supertypes.length === 0) return own;
  for (const ancestor of ancestryOf(run, type).types.slice(1)) {
    const found = find(ancestor);
    if (found !== undefined) return found;
  }
  return undefined;
}

export const nestedType = (run: Run, type: TypeDecl, name: string): TypeDecl | undefined =>
  findInherited(run, type, (each) => each.types.find((nested) => nested.name === name));

export const isConcrete = (type: TypeDecl): boolean => !type.abstract && type.kind !== 'interface';

function filesExtending(run: Run, type: TypeDecl, name = type.name): readonly string[] {
  const { program, modules } = run.application;
  const { ecosystem } = scopeAt(run, type).language;
  return program.languages
    .filter((language) => language.ecosystem === ecosystem)
    .flatMap(({ extensions, supertypesIn }) => program.workspace.index({ extensions, modules }, supertypesIn)(name));
}

/** The application's concrete types that are, or descend from, a type; none if there are too many to tell apart. */
const allImplementationsOf = perRun((run, type: TypeDecl): TypeDecl[] => {
  const { program } = run;
  const family = new Set([type]);
  for (const parent of family) {
    const paths = filesExtending(run, parent);
    if (family.size + paths.length > 2 * MAX_IMPLEMENTATIONS) return [];
    for (const child of paths.flatMap((path) => program.unit(path) ?? []).flatMap(typesOf)) {
      const named = child.name !== '' && child.supertypes.some((ref) => simpleName(ref.name) === parent.name);
      if (named && ancestryOf(run, child).types.includes(parent)) family.add(child);
    }
  }
  const concrete = [...family].filter(isConcrete);
  return concrete.length > MAX_IMPLEMENTATIONS ? [] : concrete;
});

export function implementationsOf(run: Run, type: TypeDecl): TypeDecl[] {
  const { wanted } = run;
  return allImplementationsOf(run, wanted && ancestryOf(run, wanted).types.includes(type) ? wanted : type);
}

/** Each guess at an implementation weakens what is found behind it, so there are fewer with each, and few when quiet. */
const FAN_OUT = [MAX_IMPLEMENTATIONS, 8, 2];

/** Whether a type has too many subtypes to follow from here. It parses none of them. */
export function isTooOpen(run: Run, type: TypeDecl): boolean {
  // Only a container hands out every implementation.
  const inBean = run.frames.some(({ fn }) => fn.owner && run.application.framework?.manages(run, fn.owner));
  const guesses = run.steps
    ? run.guesses + (inBean || scopeAt(run, type).language.eventLoop ? 0 : 1)
    : FAN_OUT.length - 1;
  const limit = FAN_OUT[guesses] ?? 1;
  const isWanted = run.wanted && ancestryOf(run, run.wanted).types.includes(type);
  if (isWanted) return false;
  // A file is taken to be named after its class.
  const family = new Set(filesExtending(run, type));
  for (const path of family) {
    if (family.size > limit) return true;
    for (const child of filesExtending(run, type, /([^/.]*)[^/]*$/.exec(path)?.[1])) family.add(child);
  }
  return false;
}

/** Whether an implementation's type arguments could be those asked for: `Handler<Order>` is no `Handler<Refund>`. */
export function fitsArguments(implementation: TypeDecl, wanted: TypeRef): boolean {
  const given = implementation.supertypes.find((ref) => simpleName(ref.name) === simpleName(wanted.name));
  const isClass = (ref: TypeRef | undefined): ref is TypeRef =>
    /^[A-Z]\w*[a-z]\w+$/.test(ref?.name ?? '') && ref?.name !== 'Object';
  return wanted.args.every((arg, i) => !isClass(arg) || !isClass(given?.args[i]) || given.args[i].name === arg.name);
}

/** The qualified names that an annotation may have. */
export const annotationNames = perRun((run, annotation: Annotation): string[] =>
  namesOf(resolveType({ ref: { name: annotation.name, args: [] }, scope: scopeAt(run, annotation) })),
);

export function findAnnotation(
  run: Run,
  on: { annotations: Annotation[] },
  ...names: readonly string[]
): Annotation | undefined {
  return on.annotations.find(
    (annotation) =>
      names.some((name) => simpleName(name) === simpleName(annotation.name)) &&
      annotationNames(run, annotation).some((name) => names.includes(name)),
  );
}

export function qualifiedName({ owner, receiver, name }: FunctionDecl): string {
  const type = owner?.name ?? receiver;
  return type ? `${type}.${name}` : name;
}
