// Finds, by names alone, the code that may call a function or make an object. `reach.ts` runs it to be sure.
import { contains, textOf } from '../../text/source';
import type { CallExpr, Expr, FunctionDecl, TypeDecl, Unit } from '../form';
import { resolveType, typeScope } from '../objects/types';
import { callsNamed, nodesAround, referencesNamed, typeAround } from '../walk';
import { moduleScope, scopeAt } from './modules';
import { mayTake } from './overloads';
import type { Run } from './run';
import { extensionsIn } from '../../workspace/stacks';
import type { Language } from '../language';

export const NEAR_LEVELS = 2;
const MAX_FAR_FILES = 2;
const MAX_CALLING_FILES = 128;

export function unitsMentioning(
  run: Run,
  home: Unit,
  word: string,
  alsoOneOf: readonly string[] = [],
  among?: Language,
): Unit[] {
  const { program, modules } = run.application;
  const { language } = moduleScope(run, home);
  const { ecosystem, classScoped } = language;
  const own = program.moduleOf(home.source.path);
  const scope = {
    extensions: among?.extensions ?? extensionsIn(ecosystem),
    modules: modules.filter((each) => program.workspace.modules.closure(each).includes(own)),
  };
  const others =
    alsoOneOf.length === 0
      ? program.workspace.mentioning(word, scope)
      : alsoOneOf.flatMap((name) => program.workspace.mentioning(name, scope));
  const paths = [...new Set([home.source.path, ...others])].filter((path) => {
    const source = program.workspace.source(path);
    return source?.text.includes(word) && language.mayCall?.(source, word, home.source) !== false;
  });
  // Far up a class-scoped program, a name that many files use belongs to its general machinery.
  if (classScoped && run.climbed >= NEAR_LEVELS && paths.length > MAX_FAR_FILES) return [home];
  return paths.slice(0, MAX_CALLING_FILES).flatMap((path) => program.unit(path) ?? []);
}

const argumentCount = ({ args }: CallExpr): number =>
  args.reduce((count, arg) => count + (arg.kind === 'object' && arg.named ? arg.entries.length : 1), 0);

/** The calls and method references that may be to a function. */
export function callSitesOf(run: Run, fn: FunctionDecl): Expr[] {
  const { unit, language } = scopeAt(run, fn);
  if (!fn.name) return [];
  const owners =
    language.classScoped && fn.owner && !fn.owner.standsForFile && !fn.extension
      ? [
          fn.owner.name,
          ...fn.owner.supertypes
            .map(({ name }) => name)
            .filter((name) => run.program.resolveName(unit, name).kind === 'type'),
        ]
      : [];
  const units = fn.private ? [unit] : unitsMentioning(run, unit, fn.name, owners);
  const fits = (count: number): boolean => mayTake(fn, count) || (fn.extension === true && mayTake(fn, count + 1));
  return units
    .flatMap((each) => [
      ...callsNamed(each, fn.name).filter((call) => !language.classScoped || fits(argumentCount(call))),
      ...referencesNamed(each, fn.name),
      ...(language.handOvers?.(each, fn.name) ?? []),
    ])
    .filter((site) => !contains(fn, site));
}

/** Whether a `new` is of another class by the same name. */
function namesAnother(run: Run, { callee }: CallExpr, type: TypeDecl): boolean {
  const around = typeAround(scopeAt(run, callee).unit, callee);
  const named =
    around && callee.kind === 'name'
      ? resolveType({ ref: { name: callee.name, args: [] }, scope: typeScope(run, around) })
      : undefined;
  return named?.kind === 'library' || (named?.kind === 'type' && named.type !== type);
}

export function creationsOf(run: Run, type: TypeDecl): Expr[] {
  const { unit, language } = scopeAt(run, type);
  if (!type.name)
    return nodesAround(unit, type).filter((node): node is Expr => node.kind === 'new' && node.body === type);
  const spellings = ({ constructsByCall, classScoped }: Language): string[] =>
    constructsByCall ? [`${type.name}(`, ...(classScoped ? [`${type.name}<`] : [])] : [`new ${type.name}`];
  const makers = run.program.languages
    .filter(({ ecosystem }) => ecosystem === language.ecosystem)
    .flatMap((each) => spellings(each).flatMap((word) => unitsMentioning(run, unit, word, [], each)));
  const constructed = [...new Set(makers)].flatMap((other) =>
    callsNamed(other, type.name).filter((call) => call.kind === 'new' && !namesAnother(run, call, type)),
  );
  const hasBuilder = type.methods.some((fn) => fn.synthetic && fn.name === 'builder');
  const builders = hasBuilder ? unitsMentioning(run, unit, `${type.name}.builder(`) : [];
  const built = builders.flatMap((other) => callsNamed(other, 'build'));
  return [...constructed, ...built.filter((call) => textOf(call).startsWith(`${type.name}.builder(`))];
}
