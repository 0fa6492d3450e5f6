import type { Language } from '../../program/language';
import { marksOf } from '../../program/marks';
import { force } from '../../program/values';
import { SOURCES } from '../../workspace/stacks';
import type { Grammars } from '../syntax';
import { lowerGo } from './lower';
import { callBuiltin, readMember, writeMember } from './methods';
import { handOvers, mayCall, resolveModule, resolveName } from './names';
import { functionsFilling } from './package-variables';
import { GO_INTRINSICS } from './standard-library';
import { receiversMade } from './struct-fields';
import { goWriter } from './writer';

const noSupertypes = (): string[] => [];

export const go = (grammars: () => Grammars): Language => ({
  ...SOURCES.go,
  classScoped: false,
  eventLoop: false,
  constructsByCall: true,
  structural: true,
  catchName: 'error check',
  lower: (source) => lowerGo(grammars().parse('go', source), source),
  resolveName,
  resolveModule,
  mayCall,
  handOvers,
  functionsFilling,
  loopsOverValues: true,
  receiversMade,
  wrapsRecord: (result) => marksOf([force(result)]).record === true,
  supertypesIn: noSupertypes,
  callBuiltin,
  readMember,
  writeMember,
  intrinsics: GO_INTRINSICS,
  writer: goWriter,
});
