// The output of `kafka-consumer-groups --describe`, as it arrives from a terminal or a chat: spaces may be lost.
import { stripVTControlCharacters } from 'node:util';
import { printable } from '../connection/quote';
import { Failure, type Fault } from '../failure';
import type { Feed } from '../feed';
import type { GroupReading, Snapshot, TopicLog } from '../snapshot';
import type { ClusterView } from '../view';
import { counted } from '../words';
import { addLog, MAX_PARTITION, type Owner, ToldGroup, toldLog } from './told';

export const DESCRIBED_LIMIT_MB = 32;
const REMEDY = 'Copy the output of kafka-consumer-groups --describe, with its heading.';
/** Before Kafka 2.3 the table has no GROUP column. */
const UNNAMED = '(unnamed group)';

const isFigure = (word: string | undefined): boolean => /^(-|-?\d{1,16})$/.test(word ?? '');
const offsetIn = (word: string | undefined): number | undefined =>
  /^\d+$/.test(word ?? '') ? Number(word) : undefined;
const fault = (message: string): Fault => ({ step: 'text', message, remedy: REMEDY });

interface Row {
  groupId: string | undefined;
  place: { topic: string; partition: number } | undefined;
  committed: number | undefined;
  end: number | undefined;
  owner: Owner | undefined;
}

/** A member's id and a client's may hold spaces, so the host between them is the landmark. */
function ownerIn(words: string[]): Owner | undefined {
  const host = words.findIndex((word, at) => at > 0 && (word === '-' || word.includes('/')));
  if (words[0] === undefined || words[0] === '-') return undefined;
  const [id, client] = host < 0 ? [words, []] : [words.slice(0, host), words.slice(host + 1)];
  return { memberId: id.join(' '), host: words[host] ?? '', clientId: client.join(' ') };
}

/** A group's name may hold spaces too, so the run of figures is the landmark. */
function rowIn(words: string[], heading: string[]): Row | undefined {
  const first = heading.indexOf('PARTITION');
  const columns = heading.slice(first, heading.indexOf('LAG') + 1);
  const start = words.findIndex(
    (_, at) =>
      at >= first &&
      columns.every((_, column) => isFigure(words[at + column])) &&
      offsetIn(words[at + columns.length]) === undefined,
  );
  const topic = words[start - 1];
  if (start < 0 || topic === undefined) return undefined;
  const figure = (name: string): number | undefined => offsetIn(words[start + columns.indexOf(name)]);
  const partition = figure('PARTITION');
  if ((partition ?? 0) > MAX_PARTITION) return undefined;
  return {
    groupId: heading.includes('GROUP') ? words.slice(0, start - 1).join(' ') : undefined,
    place: partition === undefined ? undefined : { topic, partition },
    committed: figure('CURRENT-OFFSET'),
    end: figure('LOG-END-OFFSET'),
    owner: ownerIn(words.slice(start + columns.length)),
  };
}

const isHeading = (words: string[]): boolean =>
  ['TOPIC', 'PARTITION', 'CURRENT-OFFSET', 'LOG-END-OFFSET', 'LAG'].every((name) => words.includes(name));

function whyEmpty(text: string, errors: string[]): string {
  if (errors.length > 0) return `The tool gave no offsets. It said: "${errors[0]}"`;
  if (/#PARTITIONS|#MEMBERS/.test(text)) return 'This is the output of --members or --state, which has no offsets.';
  return text.includes('CURRENT-OFFSET')
    ? 'No row can be read under the heading.'
    : 'The text has no table with the heading CURRENT-OFFSET.';
}

/** Throws a `Failure` where it holds no group. */
function readDescribed(text: string, at: number): Snapshot {
  if (text.length > DESCRIBED_LIMIT_MB * 2 ** 20)
    throw new Failure(fault(`The text is larger than the limit of ${DESCRIBED_LIMIT_MB} MB.`));
  // The tool reads each group's end offsets at another moment.
  const groups = new Map<string, { group: ToldGroup; logs: Map<string, TopicLog>; table: number }>();
  const [errors, unread, rebalancing]: [string[], number[], Set<string>] = [[], [], new Set()];
  let [heading, table, named, last]: [string[] | undefined, number, string, string?] = [undefined, 0, UNNAMED];

  for (const [index, whole] of text.split(/\r\n?|\n/).entries()) {
    const line = stripVTControlCharacters(whole.slice(0, 2000)).trim();
    const words = line
      .replace(/^(`{3}|>)|`{3}$/g, '')
      .trim()
      .split(/\s+/);
    const [, quotedGroup, news] = /Consumer group '(.*)' (has no active members|is rebalancing)/.exec(line) ?? [];
    named = quotedGroup ?? /--group[ =]["']?([^\s"']+)/.exec(line)?.[1] ?? named;
    if (news === 'is rebalancing') rebalancing.add(named);
    if (line.startsWith('Error: ')) errors.push(printable(line));
    else if (isHeading(words)) [heading, table] = [words, table + 1];
    else if (/#PARTITIONS|#MEMBERS/.test(line)) heading = undefined;
    else if (heading && !news) {
      const row = rowIn(words, heading);
      if (!row) {
        if (words.filter(isFigure).length > 0 && !line.startsWith('[')) unread.push(index + 1);
        else if (words[0] === last) unread.push(index + 1);
        continue;
      }
      const groupId = (last = row.groupId ?? named);
      // Where the tool was run twice, the later table counts.
      const known = groups.get(groupId);
      const entry =
        known?.table === table ? known : { group: new ToldGroup(groupId), logs: new Map<string, TopicLog>(), table };
      groups.set(groupId, entry);
      if (row.owner) entry.group.join(row.owner, row.place);
      if (!row.place) continue;
      addLog(entry.logs, toldLog(row.place.topic, row.place.partition, row.end));
      if (row.committed !== undefined) entry.group.commit(row.place.topic, row.place.partition, row.committed);
    }
  }
  if (groups.size === 0) throw new Failure(fault(whyEmpty(text, errors)));

  const readings = Array.from(groups.values(), ({ group, logs }): GroupReading => {
    // During a rebalance the tool names no owners, although the group has members.
    const isRebalancing = rebalancing.has(group.groupId);
    const reading = { ...group.reading(isRebalancing ? null : undefined), logs };
    return isRebalancing ? { ...reading, told: { state: 'Rebalancing', members: null } } : reading;
  });
  const warnings = [
    ...errors.slice(0, 10).map((error) => `The tool said: "${error}"`),
    ...(unread.length > 0 ? [`${counted(unread.length, 'line')} could not be read, from line ${unread[0]} on.`] : []),
  ];
  return { at, groups: readings, logs: new Map(), warnings: warnings.map(fault) };
}

/** It is read once, and then only grows old. */
export function describedFeed(text: string): Feed {
  let view: ClusterView | undefined;
  return {
    remembers: true,
    read(track, { only }) {
      if (!view) {
        const snapshot = readDescribed(text, Date.now());
        const groups = snapshot.groups.filter(({ groupId }) => !only || only.includes(groupId));
        view = track.observe({ ...snapshot, groups });
      }
      return Promise.resolve(view);
    },
    close: () => undefined,
  };
}
