import type { Expr } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import type { Run } from '../../program/interpreter/run';
import { functionAround, isStatement, nodesAround } from '../../program/walk';
import { calledName, mentionsOf, unitOf, withCall } from '../../program/written';
import type { Edit } from '../../text/edit';
import { contains, textOf } from '../../text/source';
import type { Unlooped } from '../facts/flow-facts';
import { remedyOf } from '../remedy';
import type { Consumption } from './sarama-groups';

const MAX_CALLERS = 4;

/** Whether every way to a call, up to `main`, is seen, and none comes round to it again. */
function runsOnce(run: Run, call: Expr, level = 0): boolean {
  const unit = unitOf(run, call);
  const around = nodesAround(unit, call);
  const fn = around.find((node) => node.kind === 'closure')?.fn;
  const isStarted = (closure: Expr): boolean =>
    around.some(
      (outer) =>
        outer.kind === 'call' &&
        (outer.callee === closure || (outer.args[0] === closure && /^go$/i.test(calledName(outer)))),
    );
  const repeats = around.some(
    (node) =>
      node.kind === 'loop' || node.kind === 'each' || (node.kind === 'closure' && node.fn !== fn && !isStarted(node)),
  );
  if (!fn || repeats || level > MAX_CALLERS || /\bgoto\b/.test(textOf(fn))) return false;
  if (fn.name === 'main') return true;
  if (new RegExp(String.raw`\b${fn.name}\(`).test(fn.source.text.slice(fn.bodyStart, fn.end).replace(textOf(call), '')))
    return false;
  const uses = mentionsOf(run, fn).filter((use) => !contains(call, use));
  return (
    uses.length > 0 && uses.every((use) => withCall(run, use) !== use && runsOnce(run, withCall(run, use), level + 1))
  );
}

/** Only where a failure leaves the loop, and `Setup` does nothing that cannot be done twice. */
function loopAround(run: Run, { call, handler }: Consumption): Edit[] | undefined {
  const { unit, language } = scopeAt(run, call);
  const { source } = call;
  const { bodyStart } = functionAround(unit, call);
  const statement = nodesAround(unit, call).findLast((node) => isStatement(node) && node.start > bodyStart);
  const line = source.lineAt(call.start);
  const margin = source.indentAt(call.start);
  const leaves = String.raw`; err != nil \{\r?\n(?:${margin}[ \t].*\r?\n)*?${margin}(?:\t| {2,4})(?:return|log\.(?:Fatal|Panic)|panic).*\r?\n${margin}\}(?= *\r?\n)`;
  const check = new RegExp(`^${leaves}`).exec(source.text.slice(call.end, call.end + 2000))?.[0];
  const context = call.args[0];
  const closes = [source, handler.type.source].some(({ text }) =>
    /\bclose\(|\.Done\(\)[ \t\r]*\n\s*return nil/.test(text),
  );
  if (!statement || !check || !context || closes || !textOf(line).trimStart().startsWith('if err := '))
    return undefined;
  const whole = { source, start: line.start + margin.length, end: call.end + check.length };
  const guarded = language.writer.guard(whole, context.kind === 'call' ? '' : `${textOf(context)}.Err() == nil`);
  return [{ ...guarded, text: guarded.text.replace(/^if +/, 'for ') }];
}

export function unloopedIn(run: Run, consumption: Consumption): Unlooped | undefined {
  const { call } = consumption;
  // A tool that reads for a set time is meant to end.
  const isTimed = /context\.With(Timeout|Deadline)/.test(textOf(functionAround(unitOf(run, call), call)));
  if (isTimed || !runsOnce(run, call)) return undefined;
  return {
    site: call,
    name: 'Consume',
    ends: 'it returns nil at the first rebalance',
    remedies: () => remedyOf('Call Consume in a loop', loopAround(run, consumption)),
  };
}
