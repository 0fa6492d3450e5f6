import type { Language } from '../../program/language';
import { SOURCES } from '../../workspace/stacks';
import { JAVA_INTRINSICS } from '../java/standard-library';
import type { Grammars } from '../syntax';
import { resolveThroughAliases } from './aliases';
import { bareNames } from './bare-names';
import { lowerKotlin } from './lower';
import { callKotlinMethod } from './methods';
import { supertypesIn } from './names';
import { parseKotlin } from './parse';
import { readProperty, writeProperty } from './properties';
import { kotlinWriter } from './writer';

export const kotlin = (grammars: () => Grammars): Language => ({
  extensions: SOURCES.kotlin.extensions,
  ecosystem: 'jvm',
  classScoped: true,
  eventLoop: false,
  constructsByCall: true,
  bareNames,
  callBuiltin: callKotlinMethod,
  readMember: readProperty,
  writeMember: writeProperty,
  lower: (source) => lowerKotlin(parseKotlin(grammars(), source), source),
  resolveName: resolveThroughAliases,
  resolveModule: () => ({ kind: 'unknown' }),
  supertypesIn,
  intrinsics: JAVA_INTRINSICS,
  writer: kotlinWriter,
});
