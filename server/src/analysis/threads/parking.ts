import type { Consumer } from '../../clients/consumer';
import { assignedIn } from '../../program/interpreter/loop-bounds';
import type { StmtOf } from '../../program/form';
import { type Effect, effectsIn, type Step } from '../../program/steps';
import { actOf, actsIn, place, type Placed, wayTo } from '../../program/threads/placed';
import { type Site, textOf } from '../../text/source';
import { goesOnAloneIn, passOf } from './threads';

/** A wait of the poll thread that nothing limits. One of a known length counts towards the budget instead. */
export interface Park {
  site: Site;
  /** The sleeps and waits that it is made of. */
  waits: Effect[];
}

export const READS_CLOCK = /currentTimeMillis|nanoTime|\bnow\(|Stop[wW]atch|elapsed|deadline|\bClock\b|\.millis\(\)/i;

const isWhile = (site: Site | undefined): site is StmtOf<'loop'> => !!site && 'testFirst' in site;

function parkAt(step: Step): Park | undefined {
  if (step.kind === 'effect') {
    const { entry, timeout, call } = step.effect;
    return entry.kind === 'wait' && timeout.kind === 'none' ? { site: call.site, waits: [step.effect] } : undefined;
  }
  if (step.kind !== 'loop' || step.times !== undefined || !isWhile(step.site)) return undefined;
  const acts = actsIn(step.body);
  const counts = assignedIn(step.site).some(
    ({ value }) => value.kind === 'operator' && ['+', '-'].includes(value.operator),
  );
  if (acts.has('poll') || acts.has('heartbeat') || counts || READS_CLOCK.test(textOf(step.site))) return undefined;
  const waits = effectsIn(step.body).flatMap(({ effect }) =>
    ['sleep', 'wait'].includes(effect.entry.kind) ? effect : [],
  );
  return waits.length > 0 ? { site: step.site, waits } : undefined;
}

const isCertain = (placed: Placed): boolean =>
  wayTo(placed).every(({ parent, body }) => {
    const around = parent?.step;
    return around?.kind !== 'branch' && (around?.kind !== 'try' || body === around.body);
  });

/** The first such wait in the steps after a pause, unless a resume or a sign of life comes before it. */
export function parkIn(consumer: Consumer, steps: Step[]): Park | undefined {
  for (const placed of place(steps, goesOnAloneIn(passOf(consumer)))) {
    if (placed.beside) continue;
    if (['resume', 'poll'].includes(actOf(placed.step) ?? '')) return undefined;
    const park = parkAt(placed.step);
    if (park && isCertain(placed)) return park;
  }
  return undefined;
}
