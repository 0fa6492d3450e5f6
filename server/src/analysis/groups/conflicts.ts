import { isAside } from '../../catalog/work';
import type { Consumer } from '../../clients/consumer';
import type { FunctionDecl } from '../../program/form';
import { actsIn } from '../../program/threads/placed';
import { nodesIn } from '../../program/walk';
import { calledName, receiverOf, variableAt } from '../../program/written';
import { perNode } from '../../text/once';
import { contains, siteKey, textOf } from '../../text/source';
import type { Member } from './members';
import { isSameApplication, runTogether } from './together';

/** How one member of a group is harmed by another. */
export interface Conflict {
  /**
   * `fenced`: they have one instance id. `refused`: it assigns itself partitions, and the other's membership voids its
   * commits. `starved`: it reads `topics` that the other does not, where all must agree. `split`: they do different
   * things with `topics`, and each gets only a share.
   */
  kind: 'fenced' | 'refused' | 'starved' | 'split';
  member: Member;
  other: Member;
  topics: string[];
}

const functionOf = ({ handler }: Consumer): FunctionDecl | undefined =>
  'params' in handler ? (handler as FunctionDecl) : undefined;

/** `Worker.on`, or for a handler with no name its file's. */
export function titleOf(consumer: Consumer): string {
  const fn = functionOf(consumer);
  const { source, start } = consumer.site;
  const place = `${source.path.replace(/^.*\//, '')}:${source.position(start).line + 1}`;
  return fn?.owner?.name && fn.name ? `${fn.owner.name}.${fn.name}` : `the consumer at ${place}`;
}

const COUNTER =
  /\d+|(One|Two|Three|Four|Five|First|Second|Third|Other|Another|Copy|Replica|[A-E])(?![a-z])|^(first|second|third|another)/g;

/** Its name, less what only counts: `listener1` and `listenerTwo` are one listener, twice. */
function stemOf(consumer: Consumer): string {
  const fn = functionOf(consumer);
  const home = fn?.owner?.name ?? consumer.site.source.path.replace(/^.*\//, '');
  return [home, fn?.name ?? ''].map((name) => name.replace(COUNTER, '').replace(/[_-]/g, '').toLowerCase()).join('.');
}

/** What its handler's code does but for reporting: each call by its receiver's type, and each string. */
const workOf = perNode((consumer: Consumer): string => {
  const fn = functionOf(consumer);
  const nodes = nodesIn(fn?.body ?? []);
  const reports = nodes.filter((node) => node.kind === 'call' && isAside(textOf(node.callee).replace(/\([^]*\)/, '')));
  const names = nodes.flatMap((node) => {
    if (reports.some((report) => contains(report, node))) return [];
    if (node.kind === 'literal') return typeof node.value === 'string' ? node.value : [];
    if (node.kind !== 'call' || calledName(node) === 'acknowledge') return [];
    const receiver = receiverOf(node);
    const isOwn = fn?.owner && (receiver?.kind ?? 'this') === 'this';
    return `${isOwn ? fn.owner?.name : (variableAt(consumer.run, receiver)?.type?.name ?? '')}.${calledName(node)}`;
  });
  return [...new Set(names)].sort().join();
});

function doTheSame(a: Member, b: Member): boolean {
  const [mine, theirs] = [a.consumer, b.consumer];
  if (siteKey(mine.handler) === siteKey(theirs.handler)) return true;
  const isNamed = [mine, theirs].every((each) => functionOf(each)?.owner) || mine.site.source !== theirs.site.source;
  if (isNamed && stemOf(mine) === stemOf(theirs)) return true;
  return isSameApplication(a, b) && workOf(mine) !== '' && workOf(mine) === workOf(theirs);
}

function commits({ offsets, cycle }: Consumer): boolean {
  return offsets.advance !== undefined && (offsets.advance.on !== 'call' || actsIn(cycle).has('commit'));
}

const membershipOf = perNode((consumer: Consumer) => consumer.membership());

function conflictOf(member: Member, other: Member, isLater: boolean): Conflict | undefined {
  const [mine, theirs] = [membershipOf(member.consumer), membershipOf(other.consumer)];
  const { site } = member.consumer;
  const [topics, others] = [mine.topics ?? member.consumer.topics, theirs.topics ?? other.consumer.topics];
  const isApart = siteKey(site) !== siteKey(other.consumer.site);
  const when = (kind: Conflict['kind'], about: string[] = []): Conflict | undefined =>
    runTogether(member, other, kind === 'starved') ? { kind, member, other, topics: about } : undefined;
  if (theirs.joins !== 'subscribes') return undefined;
  if (mine.joins === 'assigns') return isApart && commits(member.consumer) ? when('refused') : undefined;
  if (mine.joins !== 'subscribes') return undefined;
  if (mine.instanceId && mine.instanceId.key === theirs.instanceId?.key)
    return isLater && isApart ? when('fenced') : undefined;
  const unshared = topics.filter((topic) => !others.includes(topic));
  if (theirs.needsOneSubscription && theirs.showsAllTopics && unshared.length > 0) {
    // Of two that starve each other, the later is told.
    const isMutual = mine.showsAllTopics && others.some((topic) => !topics.includes(topic));
    return isLater || !isMutual ? when('starved', unshared) : undefined;
  }
  const shared = topics.filter((topic) => !unshared.includes(topic));
  const readAlike = !mine.needsOneSubscription || shared.length === others.length;
  return isLater && readAlike && shared.length > 0 && !doTheSame(member, other) ? when('split', shared) : undefined;
}

/** The first conflict of each member. */
export function conflictsIn(members: readonly Member[]): Conflict[] {
  return members.flatMap((member, i) => {
    for (const [j, other] of members.entries()) {
      const conflict = i !== j && conflictOf(member, other, i > j);
      if (conflict) return conflict;
    }
    return [];
  });
}
