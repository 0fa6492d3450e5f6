import type { FunctionDecl } from '../../program/form';
import { callees } from '../../program/interpreter/callees';
import { bodiesOf, effectsIn, type Step } from '../../program/steps';
import { functionAround, isStatement, nodesAround } from '../../program/walk';
import { unitOf } from '../../program/written';
import { perNode } from '../../text/once';
import { contains, type Site, textOf } from '../../text/source';
import { SOURCES } from '../../workspace/stacks';
import type { Failures } from '../facts/failure-facts';
import { endsByFailure } from '../loops/facts';
import type { PollLoop } from '../loops/poll-loop';
import { textsWith } from '../mentions';

/** Whether a call's error is tested at once, or returned. One that is dropped goes nowhere, unlike an exception. */
function isChecked({ run }: PollLoop, call: Site): boolean {
  const unit = unitOf(run, call);
  const fn = functionAround(unit, call);
  const line = call.source.text.slice(call.source.text.lastIndexOf('\n', call.start) + 1, call.start);
  if (/\breturn +([\w.&]+, *)*$/.test(line)) return returnsError(fn);
  const statements = nodesAround(unit, call).filter((node) => isStatement(node) && contains(fn, node));
  return statements.slice(-2).some((stmt) => {
    if (stmt.kind === 'try') return stmt.catches.length > 0 && stmt.body.some((each) => contains(each, call));
    const rest = textOf({ source: stmt.source, start: call.end, end: stmt.end });
    const leave = /^[;\s]*(?:if )?\w+ != nil \{(?:\s|\/\/.*[\r\n])*(return(?: \S)?|log\.Fatal|panic)/.exec(rest)?.[1];
    return (
      /^(declare|evaluate|block)$/.test(stmt.kind) && (leave === 'return' ? returnsError(fn) : leave !== undefined)
    );
  });
}

const returnsError = ({ source, start, bodyStart }: FunctionDecl): boolean =>
  /\berror\s*\)?\s*\{?\s*$/.test(source.text.slice(start, bodyStart));

/** A call that stands alone, or whose last result goes to `_`. */
function dropsError({ run }: PollLoop, call: Site, step: Step): boolean {
  const { text } = call.source;
  if (!/^(\.Error)?[ \t]*(\/\/|\r?\n)/.test(text.slice(call.end, call.end + 80))) return false;
  const before = text.slice(text.lastIndexOf('\n', call.start) + 1, call.start).trim();
  const isBlank = /^(\w+,\s*)*_\s*:?=$/.test(before);
  if (!isBlank && before !== '') return false;
  const followed = callees(run).get(call);
  if (!followed) return isBlank || step.kind === 'effect';
  // A panic is a throw too, and no caller drops that.
  const panics = perNode((each: Step): boolean => {
    const fns = 'site' in each && each.site ? [...(callees(run).get(each.site) ?? [])] : [];
    return (
      fns.some((fn) => /\b(panic|Fatal\w*|Panic\w*|Exit)\(/.test(textOf(fn))) || bodiesOf(each).flat().some(panics)
    );
  });
  return [...followed].every(returnsError) && !panics(step);
}

const commits = (steps: Step[]): boolean => effectsIn(steps).some(({ effect }) => effect.entry.kind === 'commit');

/** Whether a decoder's error is tested at each call on its way to the loop. */
function passesErrorsOn(loop: PollLoop): boolean {
  const decodes = perNode((steps: Step[]): boolean =>
    steps.some((step) => (step.kind === 'signal' ? step.signal === 'decode' : bodiesOf(step).some(decodes))),
  );
  const passes = perNode((steps: Step[]): boolean =>
    steps.every((step) => {
      if (step.kind === 'signal') return step.signal !== 'decode' || isChecked(loop, step.call.site);
      // A commit on the error's way out gets past the record.
      if (step.kind === 'try' && decodes(step.body) && bodiesOf(step).slice(1).some(commits)) return false;
      const isDropped = step.kind === 'call' && decodes(step.body) && !isChecked(loop, step.site);
      return !isDropped && bodiesOf(step).every(passes);
    }),
  );
  return passes(loop.cycle);
}

export const STOPS_AT_RECORD = 'its error ends the loop before the commit, so each restart stops at the same record';

/** `outcome` is what an error that leaves the loop does, where the record is not yet committed. */
export const failuresOf = (loop: PollLoop, outcome: string | undefined): Failures => ({
  thrown: () => ({ kind: 'raised' }),
  deserializers: () => [],
  dropsError: (call, step) => dropsError(loop, call, step),
  // Sarama's AsyncProducer and kafka-go's Async writer report elsewhere, where code may commit.
  hearsDeliveries: () =>
    ['.Successes()', 'Completion:', '.Completion ='].some(
      (word) => textsWith(loop.run, word, SOURCES.go.extensions).length > 0,
    ),
  unparsed:
    outcome !== undefined && endsByFailure(loop) && passesErrorsOn(loop)
      ? () => ({ outcome, advice: 'Skip or dead-letter the record instead.', remedies: () => [] })
      : undefined,
});
