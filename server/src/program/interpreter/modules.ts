import type { Site } from '../../text/source';
import { mapOf, readEntry } from '../builtins/maps';
import { dataOf } from '../builtins/resources';
import type { Stmt, Unit } from '../form';
import type { Binding } from '../language';
import { memberOf } from '../objects/members';
import { defer, force, library, unknown, type Value } from '../values';

import { evaluate } from './expressions';
import type { Run } from './run';
import type { Scope } from './scope';
import { declare, execute } from './statements';
import { readCell } from './variables';

const isAssignment = (stmt: Stmt): boolean => stmt.kind === 'evaluate' && stmt.value.kind === 'assign';

/** A file's top-level scope. Its declarations are worked out when they are first used. */
export function moduleScope(run: Run, unit: Unit): Scope {
  const scopes = run.table<Unit, Scope>(moduleScope);
  const known = scopes.get(unit);
  if (known) return known;
  const language = run.program.languageOf(unit.source.path);
  if (!language) throw new Error(`No language reads ${unit.source.path}`);
  const scope: Scope = { run, unit, language, frame: { fn: unit.main, returns: [] }, cells: new Map() };
  scopes.set(unit, scope);
  for (const type of unit.types) scope.cells.set(type.name, { value: { kind: 'type', type }, born: 0 });
  if (language.classScoped) return scope;
  const exports = mapOf(run, unit.main);
  scope.cells.set('exports', { value: exports, born: 0 });
  scope.cells.set('module', { value: mapOf(run, unit.main, { exports }), born: 0 });
  run.quietly(() => {
    const body = unit.main.body ?? [];
    for (const stmt of body) if (stmt.kind === 'declare') declare(scope, stmt.variable, true);
    execute(
      scope,
      body.filter((stmt) => isAssignment(stmt) || language.setsUp?.(stmt)),
      true,
    );
  });
  return scope;
}

export function scopeAt(run: Run, site: Site): Scope {
  const unit = run.program.unitAt(site);
  if (!unit) throw new Error(`${site.source.path} is not code`);
  return moduleScope(run, unit);
}

export function valueOfBinding(scope: Scope, binding: Binding, site: Site): Value {
  switch (binding.kind) {
    case 'type': {
      const { run } = scope;
      const type = run.allowance.takeFile(binding.path) ? run.program.typeIn(binding.path, binding.name) : undefined;
      // A declared type has no place of its own, so the function in hand stands for it.
      if (!type)
        run.emit({
          kind: 'unresolved',
          name: binding.name,
          site: site.end > 0 ? site : (run.frames.at(-1)?.fn.nameSite ?? site),
        });
      return type ? { kind: 'type', type } : unknown();
    }
    case 'module':
      return { kind: 'module', scope: moduleScope(scope.run, binding.unit) };
    case 'data':
      return dataOf(scope.run, binding.source);
    case 'library':
      return library(...binding.types);
    case 'member':
      return memberOf(valueOfBinding(scope, binding.of, site), binding.name, { scope, site });
    case 'unknown':
      return unknown();
  }
}

/** What loading a module gives: the object that it assigned to `module.exports`, if it did, or else its namespace. */
export function importModule(scope: Scope, from: string, site: Site): Value {
  const value = valueOfBinding(scope, scope.run.program.resolveModule(scope.unit, from), site);
  return value.kind === 'module' && value.scope.unit.exports.length === 0 ? commonExports(value.scope) : value;
}

function commonExports(scope: Scope): Value {
  const module = scope.cells.get('module')?.value;
  return module?.kind === 'map' ? readEntry(module, 'exports', scope.unit.main) : unknown();
}

export function exportOf(scope: Scope, name: string, seen = new Set<Scope>()): Value | undefined {
  if (seen.has(scope)) return undefined;
  seen.add(scope);
  const { exports, main } = scope.unit;
  const at = { scope, site: main };
  if (exports.length === 0) return name === 'default' ? commonExports(scope) : memberOf(commonExports(scope), name, at);
  const named = exports.find((each) => each.name === name);
  if (named) {
    const { from, local } = named;
    const values = scope.run.table<unknown, Value>(exportOf);
    const cell = from === undefined ? scope.cells.get(local) : undefined;
    if (cell) return readCell(scope, local, cell);
    // Deferred, so that modules that pass a name round in a circle end.
    const value =
      values.get(named) ??
      defer(() => {
        if (from === undefined) return evaluate(scope, { ...main, kind: 'name', name: local });
        const module = importModule(scope, from, main);
        return local === '*' ? module : memberOf(module, local, at);
      });
    values.set(named, value);
    return value;
  }
  for (const { from, name: exported } of exports) {
    if (exported !== '*' || from === undefined) continue;
    const binding = scope.run.program.resolveModule(scope.unit, from);
    const module = binding.kind === 'module' ? force(valueOfBinding(scope, binding, main)) : undefined;
    const value =
      module?.kind === 'module' && module.scope.unit.exports.length > 0 && exportOf(module.scope, name, seen);
    if (value) return value;
  }
  return undefined;
}
