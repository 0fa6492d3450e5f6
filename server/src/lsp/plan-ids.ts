// A plan's id names its consumer by file and handler, so that it outlasts edits and restarts.
import * as v from 'valibot';
import type { ConsumerReport, Report } from '../service/report';
import { groupBy } from '../text/group';
import { perNode } from '../text/once';

const Id = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ handler: v.string(), twin: v.optional(v.string()), profile: v.optional(v.string()) }),
);

const handlerOf = (consumer: ConsumerReport): string => `${consumer.site.source.path} ${consumer.outline().name}`;

type Listing = Pick<Report, 'consumers'>;

const byHandler = perNode((report: Listing) => groupBy(report.consumers, handlerOf));

/** Consumers with one handler are told apart by their topics, and then by their order. */
function twinOf(consumer: ConsumerReport, twins: readonly ConsumerReport[]): string {
  const topics = String(consumer.topics);
  return `${topics} ${twins.filter((twin) => String(twin.topics) === topics).indexOf(consumer)}`;
}

/** `report` need hold only the consumers of this one's file. */
export function planIdOf(report: Listing, consumer: ConsumerReport, profile?: string): string {
  const handler = handlerOf(consumer);
  const twins = byHandler(report).get(handler) ?? [];
  return JSON.stringify({ handler, twin: twins.length > 1 ? twinOf(consumer, twins) : undefined, profile });
}

export function consumerWithId(report: Report, id: string): { consumer: ConsumerReport; profile?: string } | undefined {
  const { success, output } = v.safeParse(Id, id);
  if (!success) return undefined;
  const twins = byHandler(report).get(output.handler) ?? [];
  const consumer = twins.find((each) =>
    output.twin === undefined ? twins.length === 1 : twinOf(each, twins) === output.twin,
  );
  return consumer && { consumer, profile: output.profile };
}
