import type { ConsumerReport, Finding, Report } from '../service/report';
import { groupBy } from '../text/group';
import { planIdOf } from './plan-ids';
import { clustersRequest, compareLogRequest, type ConsumerInfo, consumersChanged, consumersRequest } from './protocol';
import type { Session } from './session';

/** Long enough that a burst of typing is told of once. */
const QUIET_MS = 200;

/** Lists the workspace's consumers for a client that asks, and from then on tells it when the list changes. */
export class ConsumerList {
  /** The client's idea of the list, as JSON. */
  #known: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly session: Session) {
    const { connection, workspace } = session;
    connection.onRequest(consumersRequest, async () => {
      const list = this.#listOf(await workspace.report());
      this.#known = JSON.stringify(list);
      return list;
    });
    connection.onRequest(clustersRequest, () => workspace.clusters());
    connection.onRequest(compareLogRequest, ({ text }: { text: string }) => workspace.compareLog(text));
  }

  /** Put off, so that diagnostics never wait for it. */
  announce(): void {
    if (this.#known === undefined) return;
    const { connection } = this.session;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#tellIfChanged().catch((error: unknown) => connection.console.error(String(error)));
    }, QUIET_MS);
  }

  async #tellIfChanged(): Promise<void> {
    const now = JSON.stringify(this.#listOf(await this.session.workspace.report()));
    if (now === this.#known) return;
    this.#known = now;
    await this.session.connection.sendNotification(consumersChanged);
  }

  #listOf(report: Report): ConsumerInfo[] {
    const { consumers, findings } = report;
    const pairs = findings.flatMap((finding) =>
      [...new Set(finding.consumers)].map((consumer) => ({ consumer, finding })),
    );
    const byConsumer = groupBy(pairs, ({ consumer }) => consumer);
    return consumers.map((each) =>
      this.#infoOf(each, planIdOf(report, each), byConsumer.get(each)?.map(({ finding }) => finding) ?? []),
    );
  }

  #infoOf(consumer: ConsumerReport, planId: string, findings: Finding[]): ConsumerInfo {
    const { documents } = this.session;
    const { client, groupId, topics, deadlineMs, headline } = consumer;
    const { name, handler, extent, breakingPoint, slowCalls } = consumer.outline();
    return {
      location: documents.location(consumer.site),
      handler: documents.location(handler),
      extent: documents.location(extent),
      planId,
      name,
      client,
      groupId,
      topics,
      deadlineMs,
      headline,
      breakingPoint,
      delivery: consumer.delivery(),
      unknowns: consumer
        .unknowns()
        .map(({ site = consumer.site, ...unknown }) => ({ ...unknown, location: documents.location(site) })),
      slowCalls: slowCalls.map(({ site, ...call }) => ({ ...call, location: documents.location(site) })),
      findings: findings.map(({ rule, severity, message, site }) => ({
        rule,
        severity,
        message,
        location: documents.location(site),
      })),
    };
  }
}
