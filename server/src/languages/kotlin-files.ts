import type { Unit } from '../program/form';
import type { Program } from '../program/program';
import { capitalised } from '../text/names';
import { baseName } from '../workspace/paths';
import { SOURCES } from '../workspace/stacks';
import { isGenerated } from '../workspace/workspace';

/** A Kotlin file may hold any names, in any folder, so Java and Kotlin both find them by an index of the texts. */

const KOTLIN = { extensions: SOURCES.kotlin.extensions };

/** The class of a file's own functions and properties. */
export const facadeName = (path: string): string =>
  `${capitalised(baseName(path).replace(/\.kt$/, '').replace(/\W/g, '_'))}Kt`;

const DECLARATION =
  /^(?:(?:@[\w.:]+(?:\(.*?\))?|[a-z]+) +)*?(?:(?:class|interface|object) +([\p{L}\w]+)|(?:fun(?! interface)|va[lr])\b *(?:<.*?> )?(?:[\w.]+(?:<.*?>)?\??\.)?([\p{L}\w]+) *(?:[(:=\r\n]|by |get\b))/gmu;

/** Its qualified names. Those of functions and properties end in `()`, and those of type aliases in `=`. */
function topLevelNamesIn(text: string): string[] {
  const [, margin = '', namespace = ''] = /^([ \t]*)package +([\p{L}\w.`]+)/mu.exec(text) ?? [];
  const declarations = (margin ? text.replaceAll(`\n${margin}`, '\n') : text).matchAll(DECLARATION);
  const aliases = text.includes('typealias ') ? text.matchAll(/\btypealias +(\w+)/g) : [];
  return [
    ...Array.from(declarations, ([, type, member]) => type ?? `${member}()`),
    ...Array.from(aliases, ([, alias]) => `${alias}=`),
  ].map((name) => `${namespace.replaceAll('`', '')}.${name}`);
}

/** The files that declare it in the modules that `from` sees, nearest first; or else the only one in the workspace. */
function filesDeclaring(program: Program, from: Unit, key: string): readonly string[] {
  const { workspace } = program;
  const all = workspace
    .index(
      KOTLIN,
      topLevelNamesIn,
    )(key)
    .filter((path) => !isGenerated(workspace.source(path)?.text ?? ''));
  if (all.length <= 1) return all;
  return workspace.modules
    .closure(program.moduleOf(from.source.path))
    .flatMap((module) => all.filter((path) => program.moduleOf(path) === module));
}

/** The file of a top-level class, or of the class that stands for a file. */
export function kotlinFileOf(program: Program, from: Unit, namespace: string, name: string): string | undefined {
  const declared = filesDeclaring(program, from, `${namespace}.${name}`)[0];
  if (declared !== undefined || !name.endsWith('Kt')) return declared;
  return program.workspace
    .named(`${name.slice(0, -2)}.kt`)
    .find((path) => (program.unit(path)?.namespace ?? '') === namespace);
}

export const kotlinFileWithAlias = (
  program: Program,
  from: Unit,
  namespace: string,
  name: string,
): string | undefined => filesDeclaring(program, from, `${namespace}.${name}=`)[0];

export const kotlinFilesWithMember = (
  program: Program,
  from: Unit,
  namespace: string,
  name: string,
): readonly string[] => filesDeclaring(program, from, `${namespace}.${name}()`);
