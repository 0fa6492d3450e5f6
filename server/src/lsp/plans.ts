import type { Command } from 'vscode-languageserver';
import * as v from 'valibot';
import { consumerWithId } from './plan-ids';
import {
  type ChangeAnswer,
  type ChangeRequest,
  changeRequest,
  openPlannerCommand,
  type PlanAnswer,
  planRequest,
  plansChanged,
} from './protocol';
import type { Session } from './session';
import { workspaceEdit } from './workspace-edit';

/** Long enough that a burst of typing is told of once. */
const QUIET_MS = 150;

const HasPlanner = v.object({ [openPlannerCommand]: v.literal(true) });

/** Whether the editor can run `openPlanner`. */
export const hasPlanner = ({ capabilities }: Session): boolean => v.is(HasPlanner, capabilities.experimental);

export const openPlanner = (title: string, planId: string): Command => ({
  title,
  command: openPlannerCommand,
  arguments: [{ planId }],
});

/** Answers the planner, and once it has asked, tells it of every change. */
export function offerPlans(session: Session): void {
  const { connection, documents, workspace } = session;
  let isWanted = false;
  let timer: NodeJS.Timeout | undefined;
  workspace.onChange(() => {
    clearTimeout(timer);
    if (isWanted) timer = setTimeout(() => void connection.sendNotification(plansChanged), QUIET_MS);
  });

  connection.onRequest(planRequest, async ({ id }: { id: string }): Promise<PlanAnswer | null> => {
    isWanted = true;
    const found = consumerWithId(await workspace.report(), id);
    if (!found) return null;
    const { plan, notice, sites, metered } = found.consumer.plan(found.profile);
    const places = Array.from(sites, ([key, site]) => [key, documents.location(site)] as const);
    return { plan: { id, ...plan }, notice, metered: metered(), places: Object.fromEntries(places) };
  });

  connection.onRequest(changeRequest, async ({ id, change }: ChangeRequest): Promise<ChangeAnswer | null> => {
    const found = consumerWithId(await workspace.report(), id);
    const proposal = found && workspace.propose(found.consumer, change, found.profile);
    if (!proposal) return null;
    const { preview, edits } = proposal;
    const files = edits
      .filter(({ site }, at) => site.source.path !== edits[at - 1]?.site.source.path)
      .map(({ site: { source, start }, creates }) => ({
        uri: documents.uri(source.path),
        line: source.position(start).line,
        isNew: creates ?? false,
      }));
    return { preview, files, edit: edits.length > 0 ? workspaceEdit(session, edits) : undefined };
  });
}
