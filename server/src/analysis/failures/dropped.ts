import type { Consumer } from '../../clients/consumer';
import type { Step, StepOf } from '../../program/steps';
import type { Site } from '../../text/source';
import { type Place, placesOf } from './places';

const siteOf = (step: StepOf<'call' | 'effect' | 'work' | 'unresolved'>): Site =>
  step.kind === 'effect' ? step.effect.call.site : step.site;

/** Each call whose returned error nothing reads, as the `try` with an empty catch that it amounts to. */
export function droppedIn({ cycle, failures }: Consumer): Place<StepOf<'try'>>[] {
  const { dropsError } = failures;
  if (!dropsError) return [];
  return (['call', 'effect', 'work', 'unresolved'] as const)
    .flatMap((kind) => placesOf(cycle, kind))
    .filter(({ step }) => dropsError(siteOf(step), step))
    .map((place) => {
      const body: Step[] = [place.step];
      const handler = { site: siteOf(place.step), types: [], steps: [], duplicates: false, impliedBy: DROPPED };
      return { ...place, step: { kind: 'try', body, catches: [handler], finally: [] } };
    });
}

/** What such a catch is implied by. */
export const DROPPED = 'a dropped error';
