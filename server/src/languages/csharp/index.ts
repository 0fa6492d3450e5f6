import type { Language } from '../../program/language';
import { SOURCES } from '../../workspace/stacks';
import type { Grammars } from '../syntax';
import { lowerCSharp } from './lower';
import { callBuiltin, readMember, writeMember } from './members';
import { resolveName, supertypesIn } from './names';
import { DOTNET_INTRINSICS } from './standard-library';
import { csharpWriter } from './writer';

export const csharp = (grammars: () => Grammars): Language => ({
  ...SOURCES.csharp,
  classScoped: true,
  eventLoop: false,
  callsVariables: true,
  lower: (source) => lowerCSharp(grammars().parse('c_sharp', source), source),
  resolveName,
  resolveModule: () => ({ kind: 'unknown' }),
  supertypesIn,
  callBuiltin,
  readMember,
  writeMember,
  intrinsics: DOTNET_INTRINSICS,
  writer: csharpWriter,
});
