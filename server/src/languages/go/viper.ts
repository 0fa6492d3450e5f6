import { posix } from 'node:path';
import { go } from '../../catalog/go/model';
import { readConfig } from '../../config/entries';
import { named } from '../../program/builtins/intrinsics';
import type { Expr } from '../../program/form';
import { evaluate } from '../../program/interpreter/expressions';
import { scopeAt } from '../../program/interpreter/modules';
import type { Intrinsic } from '../../program/language';
import { assume, type CallSite, constant, force, stringOf, unknown, type Value } from '../../program/values';
import { callsNamed } from '../../program/walk';
import { unitsWith } from '../../program/written';
import { converted } from './runtime';

/** A setting is assumed to be as the module's YAML file has it, or else as `SetDefault` does. */

/** The arguments of each call of one of Viper's functions. */
const argumentsOf = ({ scope: { run }, site }: CallSite, name: string): Expr[][] =>
  [...unitsWith(run, site, `.${name}(`, (text) => text.includes('spf13/viper'))]
    .flatMap((unit) => callsNamed(unit, name))
    .map(({ args }) => args);

/** Only literals and what a package declares are in sight. */
const valueOf = ({ scope: { run } }: CallSite, expr: Expr | undefined): Value =>
  expr ? force(run.quietly(() => evaluate(scopeAt(run, expr), expr))) : unknown();

const givenBy = (at: CallSite, name: string, key: string): Value[] =>
  argumentsOf(at, name)
    .filter(([first]) => stringOf(valueOf(at, first))?.toLowerCase() === key)
    .map(([, value]) => valueOf(at, value));

const stemOf = (path: string): string => posix.basename(path).replace(/\.ya?ml$/, '');

function inFiles(at: CallSite, key: string): Value[] {
  const { program, modules } = at.scope.run.application;
  const given = ['SetConfigName', 'SetConfigFile'].flatMap((name) => argumentsOf(at, name));
  const stems = given.map(([name]) => stemOf(stringOf(valueOf(at, name)) ?? 'config'));
  return program.workspace
    .matching(/\.ya?ml$/)
    .filter((path) => (stems.length > 0 ? stems : ['config']).includes(stemOf(path)))
    .filter((path) => program.moduleOf(`${posix.dirname(path)}/.go`) === modules[0])
    .flatMap((path) => program.workspace.source(path) ?? [])
    .flatMap((source) => readConfig(source).documents[0]?.entries ?? [])
    .filter((entry) => entry.key.toLowerCase() === key)
    .map(({ value, site }) => (value.includes('${') ? unknown() : { ...constant(value, site), bare: true }));
}

const getter =
  (type: string): Intrinsic =>
  ([name], at) => {
    const key = stringOf(name)?.toLowerCase();
    if (key === undefined || givenBy(at, 'Set', key).length > 0) return unknown();
    const written = inFiles(at, key);
    const [value, ...others] = written.length > 0 ? written : givenBy(at, 'SetDefault', key);
    if (value?.kind !== 'constant' || others.some((other) => other.kind !== 'constant' || other.value !== value.value))
      return unknown();
    return assume(typeof value.value === 'string' ? converted(value, type) : value, `the setting ${key}`);
  };

const VIPER = go('github.com/spf13/viper');

export const VIPER_INTRINSICS = [VIPER, `${VIPER}.New`].flatMap((prefix) =>
  ['String', 'Int', 'Int64', 'Bool', 'Duration'].flatMap((type) => named(prefix, [`Get${type}`], getter(type))),
);
