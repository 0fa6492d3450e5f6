import { py } from '../../catalog/python/model';
import { named } from '../../program/builtins/intrinsics';
import { mapOf, open, setEntry } from '../../program/builtins/maps';
import type { FunctionDecl } from '../../program/form';
import { argumentOf, positional } from '../../program/interpreter/arguments';
import type { Intrinsic } from '../../program/language';
import { namedArgument } from '../../program/named-arguments';
import { assume, list, stringOf, unknown } from '../../program/values';
import { calledName, isCall } from '../../program/written';
import * as build from '../build';

/** A flag is assumed to be absent, so that its default gives the value. */

/** The function by which a parameter takes a flag's default. */
export const FLAG = '%flag';

const longestOf = (flags: readonly string[]): string => flags.find((flag) => flag.startsWith('--')) ?? flags[0] ?? '';

const variableFor = (flag: string): string => flag.replace(/^-+/, '').replaceAll('-', '_');

const parseArgs: Intrinsic = (_, { scope: { run }, site }, parser) => {
  const parsed = mapOf(run, site);
  open(run, parsed, site);
  for (const { args } of parser.uses.filter(({ name }) => name === 'add_argument')) {
    const flag = longestOf(positional(args).flatMap((arg) => stringOf(arg) ?? []));
    const fallback = argumentOf(args, 'default');
    if (fallback)
      setEntry(run, parsed, stringOf(argumentOf(args, 'dest')) ?? variableFor(flag), assume(fallback, flag));
  }
  return parsed;
};

export const COMMAND_LINE: [string, Intrinsic][] = [
  ...named(py('argparse'), ['ArgumentParser.new.parse_args'], parseArgs),
  [
    `${py('argparse')}.ArgumentParser.new.parse_known_args`,
    (...call) => list([parseArgs(...call) ?? unknown(), unknown()]),
  ],
  [`${py('builtins')}.${FLAG}`, ([flag, fallback]) => (fallback ? assume(fallback, stringOf(flag)) : unknown())],
];

/** click passes each option as a parameter, although the function is called with none. */
export function takeOptions({ annotations, params }: FunctionDecl): void {
  for (const call of annotations.map(({ elements }) => elements.get('value'))) {
    if (!isCall(call) || !/^(option|argument)$/.test(calledName(call))) continue;
    const flags = call.args.flatMap((arg) => (arg.kind === 'literal' ? String(arg.value) : []));
    const flag = longestOf(flags);
    const param = params.find(({ name }) => name === (flags.find((each) => /^\w+$/.test(each)) ?? variableFor(flag)));
    const fallback = namedArgument(call, 'default')?.value;
    if (param)
      param.init = build.call(
        param,
        build.name(param, FLAG),
        [build.literal(param, flag), ...(fallback ? [fallback] : [])],
        param,
      );
  }
}
