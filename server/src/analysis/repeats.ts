import { beginsTransaction, isDedupStage, isSeenAssertion, reportsFault } from '../catalog/guards';
import type { Exit } from '../program/form';
import { type Effect, effectsIn, type Step, type Write, type StepOf } from '../program/steps';
import { isDeletion, storesOf } from '../program/writes/stores';
import { simpleName } from '../text/names';
import { perNode } from '../text/once';
import { siteKey, textOf } from '../text/source';
import type { Hop } from './cost';
import { successFlow } from './flow';

export interface Repeat {
  effect: Effect;
  write: Write;
  trail: Hop[];
}

/** How a record that was seen before leaves, skipping what follows. After a commit it does not come again at all. */
type Guard = Exit | 'committed' | undefined;

function exitOf(steps: Step[]): Guard {
  const { may, always } = successFlow.of(steps);
  return always ? (['continue', 'break', 'return', 'throw'] as const).find((how) => may.has(how)) : undefined;
}

const unless = (guard: Guard, ...landed: Guard[]): Guard => (landed.includes(guard) ? undefined : guard);

const isTransactional = ({ entry, inTransaction, call }: Effect): boolean =>
  entry.kind === 'database' && (inTransaction || beginsTransaction(textOf(call.scope.frame.fn)));

/** Code that catches a duplicate key expects its first write to be refused, so only what comes before that repeats. */
const repeatsBeforeFirstWrite = perNode((body: Step[]): Repeat[] => {
  const effects = effectsIn(body).map(({ effect }) => effect);
  const first = effects.findIndex(({ entry }) => entry.kind === 'database' && entry.write);
  return repeatsIn(body).filter(({ effect }) => effects.indexOf(effect) < first);
});

/** Follows a redelivered record through steps, as far as it gets. */
class Redelivery {
  readonly found = new Map<string, Repeat>();
  readonly #guards = new Map<Step[], Guard>();
  readonly #trail: Hop[] = [];
  /** Tables from which rows were deleted, so that an insert into one replaces them. */
  readonly #cleared = new Set<string>();
  /** A store has been consulted, so records picked from the batch since may be those that it does not know. */
  #hasAsked = false;

  follow(steps: Step[]): Guard {
    if (!this.#guards.has(steps)) {
      const guard = steps.reduce<Guard>((earlier, step) => earlier ?? this.#step(step), undefined);
      this.#guards.set(steps, guard);
    }
    return this.#guards.get(steps);
  }

  #step(step: Step): Guard {
    switch (step.kind) {
      case 'effect':
        return this.#effect(step.effect);
      case 'unresolved':
        return isSeenAssertion(simpleName(step.name)) ? 'throw' : undefined;
      case 'call': {
        this.#trail.push({ site: step.site, name: step.name });
        const guard = this.follow(step.body);
        this.#trail.pop();
        return isDedupStage(step.name) ? 'committed' : unless(guard, 'return');
      }
      case 'branch':
        return this.#branch(step);
      case 'try':
        return this.#try(step);
      case 'landing':
        return unless(this.follow(step.body), step.how);
      case 'loop':
        if (step.times === 'some-records' && this.#hasAsked) return undefined;
        return unless(this.follow(step.body), 'break', 'continue');
      default:
        return 'body' in step ? this.follow(step.body) : undefined;
    }
  }

  #note({ effect, write, trail }: Repeat): void {
    const key = siteKey(effect.call.site);
    if (!this.found.has(key)) this.found.set(key, { effect, write, trail: [...this.#trail, ...trail] });
  }

  #effect(effect: Effect): Guard {
    const { write, entry, call } = effect;
    if (entry.kind === 'commit') return 'committed';
    const isOfPicked = this.#hasAsked && call.args.some((arg) => arg.kind === 'list' && arg.extent === 'some-records');
    const replaces = write?.kind === 'insert' && storesOf(effect).some((store) => this.#cleared.has(store));
    if (replaces) return undefined;
    if (isDeletion(effect)) for (const store of storesOf(effect)) this.#cleared.add(store);
    if (write?.repeat === 'repeats' && !isOfPicked) this.#note({ effect, write, trail: [] });
    this.#hasAsked ||= entry.kind === 'database' && !write;
    if (write?.repeat !== 'refused') return undefined;
    // The failure also rolls back what its transaction has written so far.
    if (isTransactional(effect))
      for (const [key, earlier] of this.found) if (isTransactional(earlier.effect)) this.found.delete(key);
    return 'throw';
  }

  #branch({ arms }: StepOf<'branch'>): Guard {
    const ways = arms.map(({ steps, unseen }) => ({
      unseen,
      guard: unseen ? undefined : this.follow(steps),
      exit: exitOf(steps),
    }));
    const goingOn = ways.filter(({ exit }) => !exit);
    if (!goingOn.every(({ unseen, guard }) => unseen || guard)) return undefined;
    const leaving = goingOn.some(({ unseen }) => unseen) ? ways.find(({ exit }) => exit) : undefined;
    return goingOn.find(({ guard }) => guard)?.guard ?? leaving?.exit;
  }

  #try({ body, catches }: StepOf<'try'>): Guard {
    const duplicate = catches.find(({ duplicates }) => duplicates);
    if (duplicate) {
      for (const repeat of repeatsBeforeFirstWrite(body)) this.#note(repeat);
      this.#hasAsked = true;
      return exitOf(duplicate.steps);
    }
    const guard = this.follow(body);
    const [handler] = catches;
    return guard === 'throw' && handler ? (exitOf(handler.steps) ?? guard) : guard;
  }
}

/** The writes that a redelivered record reaches again, with nothing in their way. */
export function repeatsIn(cycle: Step[]): Repeat[] {
  const redelivery = new Redelivery();
  redelivery.follow(cycle);
  return [...redelivery.found.values()].filter(
    ({ write, trail }) => write.kind !== 'message' || !trail.some(({ name }) => reportsFault(simpleName(name))),
  );
}
