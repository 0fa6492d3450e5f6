import { type CodeAction, CodeActionKind, type Range } from 'vscode-languageserver';
import type { Fix, Report } from '../service/report';
import { groupBy } from '../text/group';
import type { Site } from '../text/source';
import { pathOf } from './documents';
import { planIdOf } from './plan-ids';
import { hasPlanner, openPlanner } from './plans';
import { diagnosticOf, type Problem, problemsOf } from './problems';
import type { Session } from './session';
import { workspaceEdit } from './workspace-edit';

const touches = ({ source, start, end }: Site, range: Range): boolean =>
  start <= source.offset(range.end) && source.offset(range.start) <= end;

const onlySilences = (fix: Fix): boolean => fix.edits.every(({ text }) => text.includes('pollwise-ignore'));

function plannerActions(session: Session, report: Report, problems: Problem[]): CodeAction[] {
  const plans = new Map(
    problems
      .filter(({ finding }) => finding.rule === 'poll-budget')
      .flatMap((problem) =>
        problem.finding.consumers
          .filter((consumer) => report.consumers.includes(consumer))
          .map((consumer) => [planIdOf(report, consumer, problem.finding.profile), { problem, consumer }] as const),
      ),
  );
  return Array.from(plans, ([id, { problem, consumer }]) => {
    const which = [consumer.groupId ?? consumer.outline().name, problem.finding.profile].filter(Boolean).join(', ');
    const title = `Open the budget planner${plans.size > 1 ? ` (${which})` : ''}`;
    const diagnostics = [diagnosticOf(session, problem)];
    return { title, kind: CodeActionKind.QuickFix, diagnostics, isPreferred: false, command: openPlanner(title, id) };
  });
}

/** Whether a site is where the user asks. */
type Asked = (site: Site) => boolean;

function quickFixes(session: Session, report: Report, isAsked: Asked): CodeAction[] {
  const problems = problemsOf(report).filter(({ site }) => isAsked(site));
  // Findings at one place may have a fix in common.
  const actions = new Map<string, CodeAction>();
  for (const problem of problems) {
    for (const [rank, fix] of problem.finding.fixes().entries()) {
      const edit = workspaceEdit(session, fix.edits);
      if (!edit) continue;
      const key = JSON.stringify([fix.title, edit]);
      actions.set(key, {
        title: fix.title,
        kind: CodeActionKind.QuickFix,
        diagnostics: [...(actions.get(key)?.diagnostics ?? []), diagnosticOf(session, problem)],
        isPreferred: rank === 0 && !onlySilences(fix),
        edit,
      });
    }
  }
  return [...actions.values(), ...(hasPlanner(session) ? plannerActions(session, report, problems) : [])];
}

/** Code that several consumers run is rewritten only in ways that suit them all. */
function refactorings(session: Session, report: Report, isAsked: Asked): CodeAction[] {
  const here = report.consumers.filter(({ site }) => isAsked(site.source.lineAt(site.start)));
  return [...groupBy(here, ({ site }) => site.start).values()].flatMap((consumers) => {
    const [first = [], ...others] = consumers.map((consumer) => consumer.refactorings());
    return first
      .filter(({ title }) => others.every((offered) => offered.some((each) => each.title === title)))
      .flatMap(({ title, edits }) => {
        const edit = workspaceEdit(session, edits);
        return edit ? { title, kind: CodeActionKind.RefactorRewrite, edit } : [];
      });
  });
}

const OFFERS = [
  [CodeActionKind.QuickFix, quickFixes],
  [CodeActionKind.RefactorRewrite, refactorings],
] as const;

export function offerQuickFixes(session: Session): void {
  session.connection.onCodeAction(async ({ textDocument, range, context: { only } }) => {
    const wanted = OFFERS.filter(
      ([kind]) => only?.some((asked) => !asked || `${kind}.`.startsWith(`${asked}.`)) ?? true,
    );
    if (wanted.length === 0) return [];
    const path = pathOf(textDocument.uri);
    const report = await session.workspace.report();
    return wanted.flatMap(([, offer]) =>
      offer(session, report, (site) => site.source.path === path && touches(site, range)),
    );
  });
}
