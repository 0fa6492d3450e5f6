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

/** Whether a call's error is tested at once. One that is dropped goes nowhere, unlike an exception. */
function isChecked({ run }: PollLoop, call: Site): boolean {
  const unit = unitOf(run, call);
  const fn = functionAround(unit, call);
  const statements = nodesAround(unit, call).filter((node) => isStatement(node) && contains(fn, node));
  return statements.slice(-2).some((stmt) => {
    if (stmt.kind === 'try') return stmt.catches.length > 0 && stmt.body.some((each) => contains(each, call));
    const rest = textOf({ source: stmt.source, start: call.end, end: stmt.end });
    return (
      /^(declare|evaluate|block)$/.test(stmt.kind) &&
      /^[;\s]*(if )?\w+ != nil \{(\s|\/\/.*[\r\n])*(return \S|log\.Fatal|panic)/.test(rest)
    );
  });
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
