import { asksToStop } from '../../catalog/work';
import type { Consumer } from '../../clients/consumer';
import { functionAround, nodesAround } from '../../program/walk';
import { unitOf } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import { around, encloses, goesWith, isKind, type Moment, timelineOf, workersOf } from '../timeline';
import { commitsOf, coversRecord, type PlacedCommit, rewinds } from './commits';
import { workOf } from './work';

/** A `return` that was meant to skip one record, and leaves the rest of a poll undone ahead of its commit. */
export interface Abandonment {
  exit: Moment;
  site: Site;
  commit: PlacedCommit;
}

/** Whether it is a bare `return` from the loop's own function, under a test that is not about stopping. */
function skipsQuietly({ run }: Consumer, site: Site, loop: Site): boolean {
  const unit = unitOf(run, site);
  const nodes = nodesAround(unit, site).filter((node) => contains(loop, node));
  const tests = nodes.flatMap((node) => (node.kind === 'if' ? textOf(node.test) : []));
  return (
    /^return;?$/.test(textOf(site)) &&
    contains(functionAround(unit, site), loop) &&
    tests.length > 0 &&
    !tests.some((test) => asksToStop(test) || /[<>]/.test(test))
  );
}

export function abandonments(consumer: Consumer): Abandonment[] {
  const { cycle, batch, offsets } = consumer;
  if (!consumer.ownsLoop || batch?.value === 1 || offsets.standsAlone) return [];
  const commits = commitsOf(consumer).filter((each) => each.covers === 'poll' && coversRecord(each));
  if (commits.length === 0 || rewinds(consumer)) return [];
  return timelineOf(cycle)
    .filter(isKind('exit'))
    .flatMap((exit) => {
      const { how, site } = exit.step;
      const outer = how === 'return' && workersOf(exit).length === 0 ? around(exit) : [];
      const loop = outer.filter(isKind('loop')).find(({ step }) => step.times === 'records');
      const call = outer.find(isKind('call'));
      if (!loop?.step.site || !call || !encloses(call, loop) || !skipsQuietly(consumer, site, loop.step.site))
        return [];
      const commit = commits.find(({ moment }) => moment.order > call.end && goesWith(moment, call));
      const losesWork = workOf(cycle).some(({ moment }) => encloses(loop, moment) && moment.order > exit.order);
      return commit && losesWork ? { exit, site, commit } : [];
    });
}
