import type { ConsumerReport, Report } from '../service/report';
import type { AppliedFix } from './fix';
import { placeOf } from './place';
import { printableLines, shownPath } from './terminal';

function consumerJson(consumer: ConsumerReport): object {
  const { site, client, groupId, topics, batchSize, deadlineMs, environment, headline } = consumer;
  return {
    ...placeOf(site),
    client,
    groupId,
    topics,
    batchSize,
    deadlineMs,
    environment,
    headline,
    delivery: consumer.delivery(),
    unknowns: consumer.unknowns().map(({ site: own = site, ...unknown }) => ({ ...unknown, ...placeOf(own) })),
  };
}

/** The public contract in docs/command-line.md: fields may be added, never changed. */
export function formatJson({ consumers, findings, skipped }: Report, fixed: AppliedFix[] | undefined): string {
  const indexes = new Map(consumers.map((consumer, index) => [consumer, index]));
  const json = {
    consumers: consumers.map(consumerJson),
    findings: findings.map((finding) => ({
      rule: finding.rule,
      severity: finding.severity,
      message: finding.message,
      ...placeOf(finding.site),
      consumers: finding.consumers.flatMap((consumer) => indexes.get(consumer) ?? []).sort((a, b) => a - b),
      related: finding.related.map(({ site, message }) => ({ ...placeOf(site), message })),
    })),
    skipped: skipped.map(({ path, reason, internal }) => ({
      file: shownPath(path),
      reason,
      internal: internal ?? false,
    })),
    fixed: fixed?.map(({ rule, title, paths }) => ({ rule, title, files: paths.map(shownPath) })),
  };
  // JSON.stringify leaves the C1 and bidirectional controls as they are.
  return `${printableLines(JSON.stringify(json, null, 2))}\n`;
}
