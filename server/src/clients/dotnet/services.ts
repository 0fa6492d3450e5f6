import type { CallExpr, Expr, ExprOf, TypeDecl, TypeRef, Variable } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import { evaluate } from '../../program/interpreter/expressions';
import { observe } from '../../program/interpreter/reach';
import { perRun, type Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { constant, force, isCallable, type Known, library, unknown, type Value } from '../../program/values';
import { nodesIn, typesOf } from '../../program/walk';
import { calledName, variableAt } from '../../program/written';
import { textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';

/** What a host's code registers with its container. */

const ADDS = /^(Try)?Add(Singleton|Scoped|Transient)$/;
const REGISTERS = /\.(?:(?:Try)?Add(?:Singleton|Scoped|Transient|Options)|(?:Post)?Configure)\s*[<(]/;

const registersIn = (text: string): string[] => (REGISTERS.test(text) ? ['registers'] : []);

/** The calls in the files that register something and spell a type's name. */
const callsBeside = perRun((run, name: string): ExprOf<'call'>[] => {
  const { program, modules } = run.application;
  return program.workspace
    .index(
      { extensions: SOURCES.csharp.extensions, modules },
      registersIn,
    )('registers')
    .filter((path) => program.workspace.source(path)?.text.includes(name === 'IConsumer' ? 'Consumer' : name))
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap((unit) => [unit.main, ...typesOf(unit).flatMap(({ methods }) => methods)])
    .flatMap(({ body }) => nodesIn(body ?? []))
    .filter((node) => node.kind === 'call');
});

/** Gives what `look` makes of a call, in the first way that its code is reached. */
export function at<T>(run: Run, call: Expr, look: (scope: Scope) => T): T | undefined {
  return run.quietly(() =>
    run.with({ watch: undefined, focus: undefined }, () =>
      observe(
        run,
        call,
        (scope) => ({ seen: [run.with({ discarded: undefined }, () => look(scope))], value: unknown() }),
        1,
      ),
    ),
  )[0];
}

const isFor = ({ typeArgs: [first] = [] }: ExprOf<'call'>, { name, args }: TypeRef): boolean =>
  first?.name === name &&
  first.args.every((arg, i) => [arg.name, 'object'].includes(args[i]?.name ?? 'object') || arg.name === 'object');

/** `Configure(action)` has its type argument from the action's. */
function takesActionOn(run: Run, { typeArgs, args: [action] }: ExprOf<'call'>, { name }: TypeRef): boolean {
  const declared = typeArgs ? undefined : variableAt(run, action)?.type;
  return declared?.name === 'Action' && declared.args[0]?.name === name;
}

/** The calls that set up the options of a type, in order. */
export function configurers(run: Run, type: TypeRef): ExprOf<'call'>[] {
  const isOfType = (expr: Expr): boolean =>
    expr.kind === 'call' &&
    (calledName(expr) === 'AddOptions'
      ? isFor(expr, type)
      : expr.callee.kind === 'member' && isOfType(expr.callee.object));
  return callsBeside(run, type.name)
    .filter((call) => /^((Post)?Configure|Bind(Configuration)?)$/.test(calledName(call)))
    .filter((call) => isFor(call, type) || isOfType(call) || takesActionOn(run, call, type))
    .sort((a, b) => (a.source === b.source ? a.end - b.end : 0));
}

/** Without a type argument, a registration is of whatever its argument gives. */
function mayGive({ args: [given] }: CallExpr, name: string): boolean {
  if (given?.kind === 'name') return /(Config(uration)?|Settings|Options)$/.test(name) || name === 'IConsumer';
  const made = name === 'IConsumer' ? 'ConsumerBuilder' : name;
  return nodesIn([given]).some(
    (node) => calledName(node) === made || (node.kind === 'call' && node.typeArgs?.[0]?.name === made),
  );
}

function isA(value: Known, name: string): boolean {
  if (value.kind === 'instance') return value.type.name === name;
  if (value.kind === 'map') return name === 'ConsumerConfig' && value.entries.has('GroupId');
  return value.kind === 'library' && name === 'IConsumer' && value.madeBy?.name === 'Build';
}

/** The object that is registered for a type, by itself or by its factory, if there is just one. */
export function registered(run: Run, type: TypeRef): Value | undefined {
  const known = run.table<string, Value | undefined>(registered);
  const key = JSON.stringify(type);
  if (known.has(key)) return known.get(key);
  known.set(key, undefined);
  const made = callsBeside(run, type.name)
    .filter((call) => ADDS.test(calledName(call)) && call.args.length === 1)
    .filter((call) => (call.typeArgs ? isFor(call, type) : mayGive(call, type.name)))
    .flatMap((call) => {
      const value = at(run, call, (scope) => {
        const given = call.args[0] ? force(evaluate(scope, call.args[0])) : unknown();
        const provider = { ...library('System.IServiceProvider'), opaque: true as const };
        return isCallable(given) ? force(callValue(given, [provider], { scope, site: call })) : given;
      });
      return value && (call.typeArgs ?? isA(value, type.name)) ? value : [];
    });
  const [only] = made.length === 1 && made[0]?.kind !== 'unknown' ? made : [];
  known.set(key, only);
  return only;
}

/** An optional `IConsumer` is null where nothing may register one, by hand or through a library's `AddKafkaConsumer`. */
export function absentConsumer(run: Run, { type, init }: Variable): Value | undefined {
  if (type?.name !== 'IConsumer' || init?.kind !== 'literal') return undefined;
  const { program, modules } = run.application;
  const mayBeThere =
    ['AddKafkaConsumer<', 'AddKeyedKafkaConsumer<'].some(
      (word) => program.workspace.mentioning(word, { extensions: SOURCES.csharp.extensions, modules }).length > 0,
    ) || callsBeside(run, type.name).some((call) => /\b(IConsumer|ConsumerBuilder)</.test(textOf(call)));
  return mayBeThere ? undefined : constant(null, init);
}

/** Those of an interface's implementations that are registered, if any is. */
export function registeredAmong(run: Run, types: TypeDecl[]): TypeDecl[] {
  if (types.length < 2) return types;
  const named = types.filter(({ name }) =>
    callsBeside(run, name).some((call) => calledName(call) === name || call.typeArgs?.some((arg) => arg.name === name)),
  );
  return named.length > 0 ? named : types;
}
