import { acts, isAside } from '../../catalog/work';
import { marksOf } from '../../program/marks';
import type { Effect, Step } from '../../program/steps';
import { writtenCall } from '../../program/values';
import { simpleName } from '../../text/names';
import { perNode } from '../../text/once';
import type { Site } from '../../text/source';
import { around, inside, type Moment, timelineOf } from '../timeline';

/** What a cycle does with its records. */
export interface Work {
  moment: Moment;
  name: string;
  site: Site;
  /** It is seen to be given the record. */
  ofRecord: boolean;
  /** Absent where the call is out of sight, or does nothing that the catalog knows. */
  effect?: Effect;
}

export const isSend = ({ effect }: Work): boolean => effect?.entry.sends !== undefined;

const STRUCTURE: Step['kind'][] = [
  'branch',
  'loop',
  'again',
  'retry',
  'try',
  'exit',
  'landing',
  'spawn',
  'join',
  'declared',
];

/** A function that only sleeps or throws stands for work of which nothing more can be seen. */
const showsNothing = ({ step }: Moment): boolean =>
  STRUCTURE.includes(step.kind) ||
  (step.kind === 'call' && !step.record) ||
  (step.kind === 'effect' && step.effect.entry.kind === 'sleep');

function workAt(moment: Moment, timeline: Moment[]): Work | undefined {
  const { step } = moment;
  const isForRecord = (): boolean => around(moment).some((outer) => outer.step.kind === 'call' && outer.step.record);
  switch (step.kind) {
    case 'work':
      return step.waits ? undefined : { moment, name: step.name, site: step.site, ofRecord: true };
    case 'call':
      return step.record && moment.end > moment.order && inside(timeline, moment).every(showsNothing)
        ? { moment, name: step.name, site: step.site, ofRecord: true }
        : undefined;
    case 'unresolved': {
      const isGivenSomething = (writtenCall(step.site)?.args.length ?? 0) > 0;
      const ofRecord = isForRecord() || (acts(simpleName(step.name)) && isGivenSomething);
      return isAside(step.name) ? undefined : { moment, name: step.name, site: step.site, ofRecord };
    }
    case 'effect': {
      const { effect } = step;
      const { entry, call, name } = effect;
      if (entry.kind !== 'remote' && entry.kind !== 'database') return undefined;
      const ofRecord = marksOf([call.receiver, ...call.args]).record ?? isForRecord();
      return { moment, name, site: call.site, ofRecord, effect };
    }
    default:
      return undefined;
  }
}

const onlyReports = (moment: Moment): boolean =>
  around(moment).some(({ step }) => step.kind === 'call' && isAside(simpleName(step.name)));

const onlyShows = ({ moment: { step } }: Work): boolean => step.kind === 'work' && step.shows === true;

/** In order, on any thread, less what logs and metrics do. Where nothing else is done, a task's print is the work. */
export const workOf = perNode((cycle: Step[]): Work[] => {
  const timeline = timelineOf(cycle);
  const all = timeline.flatMap((moment) => workAt(moment, timeline) ?? []).filter(({ moment }) => !onlyReports(moment));
  return all.every(onlyShows) ? all : all.filter((work) => !onlyShows(work));
});
