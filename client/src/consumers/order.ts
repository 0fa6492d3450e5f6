import type { ConsumerInfo } from '../../../server/src/lsp/protocol';

export type FindingInfo = ConsumerInfo['findings'][number];

const GRAVEST_FIRST = ['error', 'warning', 'information'];
/** The rules that can explain an eviction, the most direct first. */
const EVICTION_RULES = ['poll-budget', 'blocking-call'];

function rankIn(order: string[], item = ''): number {
  return order.includes(item) ? order.indexOf(item) : order.length;
}

const bySeverity = (a?: FindingInfo, b?: FindingInfo): number =>
  rankIn(GRAVEST_FIRST, a?.severity) - rankIn(GRAVEST_FIRST, b?.severity);

/** First the finding that best explains an eviction. */
export const byExplanation = (a: FindingInfo, b: FindingInfo): number =>
  rankIn(EVICTION_RULES, a.rule) - rankIn(EVICTION_RULES, b.rule) || bySeverity(a, b);

/** The consumers, and the findings of each, with the gravest first. */
export const worstFirst = (consumers: ConsumerInfo[]): ConsumerInfo[] =>
  consumers
    .map((consumer) => ({ ...consumer, findings: consumer.findings.toSorted(bySeverity) }))
    .sort(
      (a, b) =>
        bySeverity(a.findings[0], b.findings[0]) ||
        Number(a.groupId === null) - Number(b.groupId === null) ||
        (a.groupId ?? '').localeCompare(b.groupId ?? '') ||
        a.name.localeCompare(b.name),
    );
