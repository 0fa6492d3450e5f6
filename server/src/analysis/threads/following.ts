import type { Exit } from '../../program/form';
import type { Step } from '../../program/steps';
import type { Placed } from '../../program/threads/placed';
import { successFlow } from '../flow';

function lands(step: Step, how: Exit): boolean {
  if (step.kind === 'landing') return step.how === how;
  if (step.kind === 'loop') return how === 'break' || how === 'continue';
  return step.kind === 'call' ? how === 'return' : step.kind === 'try' && how === 'throw' && step.catches.length > 0;
}

/** What its thread may do after a step, before the pass or the record in hand ends; and the exits that end that. */
export function following(placed: Placed): { steps: Step[]; exits: Exit[] } {
  const steps: Step[] = [];
  let exits: Exit[] = [];
  for (let at: Placed | undefined = placed; at && at.step !== placed.beside; at = at.parent) {
    if (exits.length === 0) {
      const rest = at.body.slice(at.body.indexOf(at.step) + 1);
      const { always, may } = successFlow.of(rest);
      steps.push(...rest);
      if (always) exits = [...may];
    }
    const around = at.parent?.step;
    if (around?.kind === 'try' && at.body === around.body) steps.push({ ...around, body: [] });
    else if (around?.kind === 'try' && at.body !== around.finally) steps.push(...around.finally);
    if (around && exits.some((how) => lands(around, how))) exits = [];
  }
  return { steps, exits };
}
