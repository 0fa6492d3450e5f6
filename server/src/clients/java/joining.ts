import type { Run } from '../../program/interpreter/run';
import type { LibraryCall } from '../../program/values';
import { functionAround, nodesAround } from '../../program/walk';
import { unitOf } from '../../program/written';
import { contains, type Site, textOf } from '../../text/source';
import type { SettingFault } from '../facts/setting-facts';
import { fileMentions } from '../mentions';
import type { Loop } from './loop';

/** A consumer either subscribes or is assigned partitions, and refuses the one after the other. */

/** Whether code that comes to `later` has always run `first`. */
function alwaysPrecedes(run: Run, first: Site, later: Site): boolean {
  const unit = unitOf(run, first);
  const fn = functionAround(unit, first);
  const holder = nodesAround(unit, first).findLast((node) => node.kind === 'evaluate');
  const blocks = nodesAround(unit, first).flatMap((node) => {
    if (node.kind === 'if') return [node.then, node.otherwise];
    if (node.kind === 'switch') return node.cases.map(({ body }) => body);
    if (node.kind === 'try')
      return [...(contains(node, later) ? [node.body] : []), ...node.catches.map(({ body }) => body)];
    return node.kind === 'loop' || node.kind === 'each' ? [node.body] : [];
  });
  return (
    holder !== undefined &&
    holder.end <= later.start &&
    contains(fn, later) &&
    blocks.every((body) => !body.some((stmt) => contains(stmt, first)) || body.some((stmt) => contains(stmt, later)))
  );
}

/** Given nothing, either call unsubscribes. */
const isGivenNothing = ({ site }: LibraryCall): boolean => /empty\w*\(\)|\.of\(\)|>\(\)\)$/i.test(textOf(site));

export function joiningFaults({ run, client, call }: Loop): SettingFault[] {
  const joins = client.uses.filter(({ name }) => name === 'subscribe' || name === 'assign');
  if (joins.length < 2 || joins.some(isGivenNothing) || fileMentions(run, call, ['unsubscribe'])) return [];
  return joins.flatMap((later) => {
    const first = joins.find(({ name, site }) => name !== later.name && alwaysPrecedes(run, site, later.site));
    if (!first) return [];
    return {
      site: later.site,
      cause: `${later.name} is called after ${first.name}`,
      effect: 'it throws IllegalStateException',
      advice: 'Keep subscribe to share partitions in a group, or assign to pick them.',
      related: [{ site: first.site, message: `${first.name} is called here` }],
    };
  });
}
