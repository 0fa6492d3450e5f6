import { env, Uri, type WebviewPanel } from 'vscode';
import type { Change, Live, Plan, Preview } from '../../../server/src/budget/plan';
import { unlessCancelled } from '../clusters/prompts';
import type { LagProcess } from '../lag/process';
import type { Watches } from '../lag/watches';
import type { PrometheusServers } from '../prometheus';
import type { Server } from '../server';
import { showPage } from '../webview/page';
import type { FromPlanner, ToPlanner } from '../webview/planner-messages';
import type { LastPlans } from './last-plans';
import { liveOf } from './live';
import { Message } from './messages';
import { CHANGED, NOT_FOUND, showBeside, write } from './write';

export interface Sources {
  extension: Uri;
  server: Server;
  watches: Watches;
  servers: PrometheusServers;
  lag: LagProcess;
  lastPlans: LastPlans;
}

const TITLE = 'Budget Planner';

/** One planner: a consumer's, or with no id the calculator. */
export class PlannerTab {
  /** The cluster that it was opened from, which comes first where several have its group. */
  cluster: string | undefined;
  #plan: Plan | undefined;
  /** What the page was last told, as JSON. */
  readonly #told = new Map<ToPlanner['type'], string>();
  /** Until the server first answers, the plan is the one kept from before. */
  #notice = 'Reading the project…';
  #previewed: Preview | undefined;
  #steps: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(
    readonly id: string | null,
    readonly panel: WebviewPanel,
    private readonly sources: Sources,
  ) {
    this.#plan = id === null ? undefined : sources.lastPlans.get(id);
    showPage(panel.webview, sources.extension, { name: 'planner', title: TITLE }, Message, (message) =>
      this.#inTurn(() => this.#receive(message)),
    );
    panel.title = this.#plan ? `Plan: ${this.#plan.name}` : TITLE;
    panel.iconPath = Uri.joinPath(sources.extension, 'media', 'icon.svg');
    panel.onDidDispose(() => (this.#isClosed = true));
  }

  get isVisible(): boolean {
    return !this.#isClosed && this.panel.visible;
  }

  /** Before a cluster is read, nothing tells whether it has the group. */
  get wantsLag(): boolean {
    return this.isVisible && typeof this.#plan?.groupId === 'string';
  }

  followSource(): void {
    if (this.isVisible) this.#inTurn(() => this.#sendPlan());
  }

  followLag(): void {
    if (this.isVisible) this.#inTurn(async () => this.#tell({ type: 'live', live: await this.#live() }));
  }

  /** One at a time, so that answers keep their order, and a second click on Write finds nothing left to write. */
  #inTurn(step: () => Promise<void>): void {
    this.#steps = this.#steps
      .then(() => (this.#isClosed ? undefined : step()))
      .catch((error: unknown) => this.sources.server.logError(error));
  }

  async #post(message: ToPlanner): Promise<void> {
    if (!this.#isClosed) await this.panel.webview.postMessage(message);
  }

  async #tell(message: ToPlanner): Promise<void> {
    const text = JSON.stringify(message);
    if (this.#told.get(message.type) === text) return;
    this.#told.set(message.type, text);
    await this.#post(message);
  }

  async #receive(message: FromPlanner): Promise<void> {
    const { id, sources } = this;
    if (message.type === 'ready') {
      this.#told.clear();
      // The server may take a while over a large project.
      if (this.#plan) await this.#tell({ type: 'plan', plan: this.#plan, notice: this.#notice });
      await this.#sendPlan();
      this.followLag();
    } else if (message.type === 'copy') await env.clipboard.writeText(message.markdown);
    else if (id === null) return;
    // Not in turn, as prompts and a slow query would hold up the rest.
    else if (message.type === 'fetch') void this.#fetch(id, message.window);
    else if (message.type === 'reveal') {
      const places = Object.entries((await sources.server.plan(id))?.places ?? {});
      const place = places.find(([key]) => key === message.id)?.[1];
      if (place) await showBeside(this.panel, Uri.parse(place.uri), place.range.start.line);
    } else if (message.type === 'preview') {
      const answer = await sources.server.change({ id, change: message.change });
      this.#previewed = answer?.preview;
      await this.#post({ type: 'preview', change: message.change, preview: answer?.preview ?? NOT_FOUND });
    } else await this.#apply(id, message.change);
  }

  async #fetch(id: string, window: string): Promise<void> {
    const { server, servers, lag } = this.sources;
    const outcome = await unlessCancelled(async () => {
      const consumer = (await server.plan(id))?.metered;
      if (!consumer) return { problem: NOT_FOUND.problem };
      const answer = await lag.latency({
        prometheus: await servers.connection(await servers.choose()),
        consumer,
        window,
      });
      if (!('fault' in answer)) return { latency: answer };
      const { message, remedy, step } = answer.fault;
      return {
        problem: `${message} ${step === 'credentials' ? 'Run "Pollwise: Edit Prometheus…" to sign in.' : remedy}`,
      };
    }).catch((error: unknown) => {
      server.logError(error);
      return { problem: 'Pollwise failed. Its log may tell why.' };
    });
    await this.#post({ type: 'fetched', ...outcome });
  }

  async #apply(id: string, change: Change): Promise<void> {
    const { server } = this.sources;
    const instead = await write(server, this.panel, { id, change }, this.#previewed);
    this.#previewed = instead && { ...instead, remarks: instead.remarks.filter((remark) => remark !== CHANGED) };
    if (instead) return this.#post({ type: 'preview', change, preview: instead });
    await this.#sendPlan();
    await this.#post({ type: 'applied', change });
  }

  async #sendPlan(): Promise<void> {
    const { server, lastPlans, watches } = this.sources;
    if (this.id === null) return this.#tell({ type: 'plan', plan: null, notice: '' });
    const answer = await server.plan(this.id);
    if (this.#isClosed) return;
    if (answer && JSON.stringify(answer.plan) !== JSON.stringify(this.#plan)) {
      this.#plan = answer.plan;
      this.panel.title = `Plan: ${answer.plan.name}`;
      lastPlans.keep(answer.plan);
      watches.reconsider();
    }
    const cause = answer === null ? 'This consumer cannot be found in the source now.' : 'The server is not running.';
    this.#notice = answer?.notice ?? `${cause}${this.#plan ? ' These are its last figures.' : ''}`;
    await this.#tell({ type: 'plan', plan: this.#plan ?? null, notice: this.#notice, window: answer?.metered.window });
  }

  async #live(): Promise<Live | null> {
    const { watches } = this.sources;
    const groupId = this.#plan?.groupId;
    if (typeof groupId !== 'string') return null;
    const clusters = watches.connected.filter((cluster) => watches.summary({ cluster, groupId }));
    const cluster = clusters.find((each) => each === this.cluster) ?? clusters[0];
    if (cluster === undefined) return null;
    const detail = await watches.detail({ cluster, groupId });
    return detail && liveOf(cluster, watches.aged(cluster, detail));
  }
}
