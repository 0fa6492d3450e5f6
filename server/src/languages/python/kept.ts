import type { Expr, ExprOf, FunctionDecl } from '../../program/form';
import { evaluateAsWritten } from '../../program/interpreter/expressions';
import { activationsOf, observe, start } from '../../program/interpreter/reach';
import { perRun, type Run } from '../../program/interpreter/run';
import type { Scope } from '../../program/interpreter/scope';
import { definite } from '../../program/marks';
import { hasField, readField } from '../../program/objects/fields';
import { fillField } from '../../program/objects/registries';
import { ancestryOf } from '../../program/objects/types';
import { assume, type CallSite, type Instance, type Known, type Value } from '../../program/values';
import { assignmentsIn, nameOf } from '../../program/walk';
import { textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';

/** What one function keeps for another, where no call leads from the first to the second. */

/** Where web frameworks let an application keep things: `app.state.db`, `app.ctx.db`, `app["db"]`, `app.config["DB"]`. */
const SHELF = /^(?:\w+\.)*\w*app(?:lication)?(\.(?:state|ctx|config|extensions))?$/;

/** `app.state.db` and `request.app.state.db` both give `.state db`. */
function slotOf(expr: Expr): string | undefined {
  if (expr.kind !== 'member' && expr.kind !== 'index') return undefined;
  const shelf = SHELF.exec(textOf(expr.object));
  const name = expr.kind === 'member' ? expr.name : expr.index.kind === 'literal' ? expr.index.value : undefined;
  return shelf && typeof name === 'string' ? `${shelf[1] ?? ''} ${name}` : undefined;
}

const slotsSetIn = (text: string): string[] =>
  Array.from(
    text.matchAll(
      /app(?:lication)?(\.(?:state|ctx|config|extensions))?(?:\.(\w+)|\[["']([^"'\n]+)["']\]) *(?::[^=\n]+)?=(?!=)/g,
    ),
    ([, shelf = '', member, key]) => `${shelf} ${member ?? key}`,
  );

/** The value of a slot that the application sets in just one place, apart from clearing it. */
const valueInSlot = perRun(
  (run: Run, slot: string): Value | undefined => {
    const { program, modules } = run.application;
    const paths = program.workspace.index({ extensions: SOURCES.python.extensions, modules }, slotsSetIn)(slot);
    const [only, ...more] = paths
      .flatMap((path) => assignmentsIn(program.unit(path)?.main.body ?? []))
      .filter(({ target, value }) => slotOf(target) === slot && textOf(value) !== 'None');
    if (!only || more.length > 0) return undefined;
    const look = (scope: Scope): { seen: Value[]; value: Value } => {
      const value = evaluateAsWritten(scope, only.value);
      return { seen: [value], value };
    };
    return run.quietly(() =>
      run.with({ watch: undefined, focus: undefined }, () => observe(run, only.value, look, 1)),
    )[0];
  },
  () => undefined,
);

/** Only what a consumer needs is looked for, since each look runs other code. */
const REGISTRY = /consumers|handlers|callbacks|routes/i;

const entriesSetIn = ({ body }: FunctionDecl, field: string): ExprOf<'assign'>[] =>
  assignmentsIn(body ?? [], false).filter(
    ({ target }) => target.kind === 'index' && target.object.kind === 'member' && nameOf(target.object) === field,
  );

/** Runs the methods that add to an object's dict, as their callers do, if nothing on the way here has added to it. */
function fillRegistry(run: Run, self: Instance, field: string): void {
  const registry = hasField(run, self, field) ? definite(readField(run, self, field)) : undefined;
  const filled = run.table<Known, true>(fillRegistry);
  if (registry?.kind !== 'map' || registry.entries.size + registry.others.length > 0 || filled.has(registry)) return;
  filled.set(registry, true);
  for (const fn of ancestryOf(run, self.type).types.flatMap(({ methods }) => methods)) {
    const [expr] = fn.kind === 'function' ? entriesSetIn(fn, field) : [];
    if (!expr) continue;
    const watch = { expr, evaluate: (scope: Scope): Value => evaluateAsWritten(scope, expr) };
    run.quietly(() => {
      for (const { target, args } of run.with({ watch: undefined, focus: undefined }, () => activationsOf(run, fn, 1)))
        if (target.self?.kind !== 'instance' || target.self.type === self.type)
          run.with({ watch }, () => start(run, { target: { ...target, self }, args }));
    });
  }
}

const isBeingFilled = ({ frame: { fn } }: Scope, field: string): boolean => entriesSetIn(fn, field).length > 0;

export function keptIn(self: Known, name: string, { scope, site }: CallSite): Value | undefined {
  const { run } = scope;
  if (self.kind === 'instance' && REGISTRY.test(name) && !isBeingFilled(scope, name)) fillRegistry(run, self, name);
  if (self.kind === 'instance') fillField(run, self, name);
  const slot = (self.kind === 'library' || self.kind === 'unknown') && 'kind' in site && slotOf(site);
  const value = slot ? valueInSlot(run, slot) : undefined;
  // Settings may be loaded over it.
  return value && assume(value, textOf(site));
}
