import type { Language } from '../../program/language';
import { SOURCES } from '../../workspace/stacks';
import { supertypesIn } from '../supertypes';
import type { Grammars } from '../syntax';
import { lowerJava } from './lower';
import { argumentCount, callOnText, FALLBACKS } from './members';
import { resolveJavaName } from './names';
import { parseJava } from './parse';
import { JAVA_INTRINSICS } from './standard-library';
import { javaWriter } from './writer';

const INTRINSICS = new Map([...JAVA_INTRINSICS, ...FALLBACKS]);

export const java = (grammars: () => Grammars): Language => ({
  ...SOURCES.java,
  classScoped: true,
  eventLoop: false,
  lower: (source) => lowerJava(parseJava(grammars(), source), source),
  resolveName: resolveJavaName,
  resolveModule: () => ({ kind: 'unknown' }),
  supertypesIn,
  intrinsics: INTRINSICS,
  callBuiltin: callOnText,
  readMember: argumentCount,
  writer: javaWriter,
});
