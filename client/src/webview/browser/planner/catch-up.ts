import { computed } from '@preact/signals-core';
import { exact, verdictOf } from '../../../../../server/src/budget/budget';
import { type Backlog, capacityOf, drainMs, membersFor, working } from '../../../../../server/src/budget/catch-up';
import { formatMs } from '../../../../../server/src/budget/format';
import { duration, numberIn } from '../../../../../server/src/budget/input';
import { element, fill } from '../dom';
import { msText } from './calls';
import { entry } from './field';
import * as group from './group';
import { amountText, counted, liveHint, rounded, spanText } from './group';
import { budget, limits, p99, today } from './inputs';
import type { Section } from './section';
import { live } from './state';

const PREFIX = 'catch-up.';

/** The best time a record that is known, and what it is. */
const known = computed(() =>
  [
    {
      ms: live.value?.meanMs && Math.max(0.001, rounded(live.value.meanMs)),
      name: 'the measured mean, not a P99',
      isMeasured: true,
    },
    { ms: group.typicalMs.value, name: 'the typical time' },
    { ms: p99.value.value, name: 'the P99, as no mean is known' },
  ].find(({ ms }) => ms),
);

const records = entry(`${PREFIX}backlog`, numberIn({ least: 0, most: 1e15, isWhole: true }), () =>
  String(live.value?.lag ?? ''),
);
const arrivals = entry(`${PREFIX}arrivals`, group.rateFrom(0), () => {
  const rate = live.value?.produceRate ?? null;
  return rate === null ? '' : String(rounded(Number(rate.toFixed(5))));
});
const time = entry(`${PREFIX}time`, duration, () => msText(known.value?.ms));
const target = entry(`${PREFIX}target`, duration, () => '1 h', true);
const [members, partitions] = [group.membersEntry(PREFIX), group.partitionsEntry(PREFIX)];

/** A measured mean takes in what is done once a poll. Any other time gets a full batch's share of it. */
const shareMs = computed(() =>
  !limits.value || (known.value?.isMeasured && !time.isTyped.value) ? 0 : limits.value.fixedMs / limits.value.records,
);

const backlog = computed((): Backlog | null => {
  const [count, arrivalRate, ms, size] = [
    records.value.value,
    arrivals.value.value,
    time.value.value,
    members.value.value,
  ];
  if (count === null || arrivalRate === null || ms === null || size === null || partitions.problem.value) return null;
  const perRecordMs = exact(ms + shareMs.value);
  return { records: count, arrivalRate, perRecordMs, members: size, partitions: partitions.value.value };
});

function drainText(given: Backlog): string {
  const ms = drainMs(given);
  if (ms === null) return 'never catches up';
  return ms === 0 ? 'nothing to catch up' : `catches up in ${spanText(ms)}`;
}

function targetText(given: Backlog): string {
  const targetMs = target.value.value;
  if (targetMs === null) return '';
  const needed = membersFor(given, targetMs);
  const goal = given.records === 0 ? 'Keeping up' : `Catching up within ${target.text.value.trim()}`;
  const needs = `${goal} takes ${counted(needed, 'member')}`;
  if (given.partitions === null || needed <= given.partitions) return `${needs}.`;
  const best = drainText({ ...given, members: given.partitions });
  return `${needs}, which is out of reach with ${counted(given.partitions, 'partition')}: with a member for each, it ${best}.`;
}

function ratesText(given: Backlog): string {
  const [busy, idle] = [working(given), given.members - working(given)];
  const source = time.isTyped.value ? 'as typed' : known.value?.name;
  const share = shareMs.value > 0 ? `, and ${formatMs(shareMs.value)} of what is done once a poll` : '';
  return (
    `At ${formatMs(time.value.value ?? 0)} a record (${source}${share}), ${counted(busy, 'member')} can handle ` +
    `${amountText(capacityOf(given))} a second, and ${amountText(given.arrivalRate)} arrive.` +
    (idle > 0 ? ` No partition is left for ${counted(idle, 'member')}.` : '')
  );
}

/** A backlog makes every batch a full one. */
const warning = computed((): { brief: string; text: string } | undefined => {
  const [proposed, now] = [budget.value, today.value];
  const ms = time.value.value;
  const atThisTime = limits.value && ms !== null ? { ...limits.value, perRecordMs: ms } : null;
  const consequence = 'every full batch is evicted before its commit, and nothing drains';
  if (atThisTime && verdictOf(atThisTime) === 'violated')
    return { brief: 'once the budget fits', text: `Mend the budget first. At this time a record, ${consequence}.` };
  if (proposed && verdictOf(proposed) === 'violated')
    return {
      brief: 'unless it is evicted',
      text: `The budget is violated: while records take their P99, ${consequence}.`,
    };
  if (now && verdictOf(now) === 'violated')
    return {
      brief: 'with the proposed settings',
      text: `With today's settings, while records take their P99, ${consequence}.`,
    };
  if (live.value?.members === 0 && !members.isTyped.value)
    return { brief: 'once a member runs', text: 'The group has no members now. This is for one.' };
  return undefined;
});

function gist(): string {
  if (!backlog.value) return '';
  const caveat = drainMs(backlog.value) && warning.value ? `, ${warning.value.brief}` : '';
  return `${drainText(backlog.value)}${caveat}`;
}

export const catchUp: Section = {
  key: 'catch-up',
  title: 'Catching up',
  gist: () => gist() || 'how long a backlog takes to drain',
  summary() {
    const given = backlog.value;
    if (!given) return [];
    const answer = `With a backlog of ${counted(given.records, 'record')}: ${gist()}.`;
    return [[answer, ratesText(given), targetText(given), warning.value?.text].filter((part) => part).join(' ')];
  },
  build(body, whileOpen) {
    const [answer, needs] = [element('p', { class: 'outcome', role: 'status' }), element('p')];
    const [rates, caution] = [element('p', { class: 'quiet' }), element('p', { class: 'notice' })];
    const timeHint = (): string => (known.value?.ms ? `${formatMs(known.value.ms)} is ${known.value.name}` : '');
    const fields = group.fieldsOf(PREFIX, [
      [records, { label: 'Backlog', placeholder: 'records', hint: () => liveHint(live.value?.lag) }],
      [
        arrivals,
        { label: 'Arrivals a second', placeholder: 'such as 200', hint: () => liveHint(live.value?.produceRate) },
      ],
      [time, { label: 'Mean time a record', placeholder: 'such as 50 ms', hint: timeHint }],
      ...group.groupFields(members, partitions),
      [target, { label: 'Target time' }],
    ]);
    body.append(element('div', { class: 'catch-up' }, answer, needs, rates), caution, ...fields);
    whileOpen(() => {
      const given = backlog.value;
      const isWrong = [records, arrivals, time, members, partitions].some(({ problem }) => problem.value);
      const lacking = isWrong ? 'Check the fields below' : 'Enter a backlog, its arrivals and a time';
      fill(answer, given ? drainText(given).replace(/^./, (first) => first.toUpperCase()) : lacking);
      fill(needs, given ? targetText(given) : '');
      fill(rates, given ? ratesText(given) : '');
      fill(caution, warning.value?.text ?? '');
    });
  },
};
