import { go } from '../../catalog/go/model';
import { named } from '../../program/builtins/intrinsics';
import type { Run } from '../../program/interpreter/run';
import type { Intrinsic } from '../../program/language';
import { stringOf, unknown, type Value } from '../../program/values';
import type { Site } from '../../text/source';
import { agreed, givenToViper, inConfigFiles } from './config-files';
import { asSetting } from './setting-values';

/** A key's value is assumed to be as the service's file has it, or else as `SetDefault` does. */
export const inViper = (run: Run, site: Site, key: string): Value | undefined =>
  givenToViper(run, site, 'Set', key).length > 0
    ? unknown()
    : (inConfigFiles(run, site.source, key) ?? agreed(givenToViper(run, site, 'SetDefault', key)));

const getter =
  (type: string): Intrinsic =>
  ([name], { scope, site }) => {
    const key = stringOf(name)?.toLowerCase();
    const value = key === undefined ? undefined : inViper(scope.run, site, key);
    return value ? asSetting(value, type === 'StringSlice' ? '[]string' : type, `the setting ${key ?? ''}`) : unknown();
  };

const VIPER = go('github.com/spf13/viper');

export const VIPER_INTRINSICS = ['', '.New', '.NewWithOptions', '.GetViper', '.Viper'].flatMap((from) =>
  ['String', 'StringSlice', 'Int', 'Int32', 'Int64', 'Bool', 'Duration'].flatMap((type) =>
    named(VIPER + from, [`Get${type}`], getter(type)),
  ),
);
