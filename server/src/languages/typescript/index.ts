import type { Language } from '../../program/language';
import { SOURCES } from '../../workspace/stacks';
import { supertypesIn } from '../supertypes';
import type { Grammars } from '../syntax';
import { aliasedCalls } from './aliases';
import { callBuiltin, readMember } from './builtins';
import { lowerTypeScript } from './lower';
import { resolveModule, resolveName } from './names';
import { SCRIPT_INTRINSICS } from './standard-library';
import { scriptWriter } from './writer';

/** TypeScript and JavaScript. The TSX grammar reads JavaScript, which may hold JSX but no `<T>` casts. */
export const typeScript = (grammars: () => Grammars): Language => ({
  ...SOURCES.script,
  classScoped: false,
  eventLoop: true,
  lower: (source) =>
    lowerTypeScript(grammars().parse(/\.[cm]?ts$/.test(source.path) ? 'typescript' : 'tsx', source), source),
  callBuiltin,
  readMember,
  aliasedCalls,
  resolveName,
  resolveModule,
  supertypesIn,
  intrinsics: SCRIPT_INTRINSICS,
  writer: scriptWriter,
});
