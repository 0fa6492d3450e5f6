import { type CodeAction, CodeActionKind, type Range } from 'vscode-languageserver';
import type { ConsumerReport, Fix, Report } from '../service/report';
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
function refactorings(session: Session, all: ConsumerReport[], isAsked: Asked): CodeAction[] {
  const here = all.filter(({ site }) => isAsked(site.source.lineAt(site.start)));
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

export function offerQuickFixes(session: Session): void {
  const { connection, workspace } = session;
  connection.onCodeAction(async ({ textDocument, range, context: { only, diagnostics } }, token) => {
    const wants = (kind: string): boolean =>
      only?.some((asked) => !asked || `${kind}.`.startsWith(`${asked}.`)) ?? true;
    const path = pathOf(textDocument.uri) ?? '';
    const isAsked: Asked = (site) => site.source.path === path && touches(site, range);
    // A fix must know every consumer that shares what it edits. Editors ask at each move of the cursor, though,
    // and again once they show a problem there, so only then is a long analysis worth waiting for.
    const isShown = diagnostics.some(({ source }) => source === 'pollwise');
    const report = wants(CodeActionKind.QuickFix) && (await workspace[isShown ? 'report' : 'promptReport'](token));
    const fixes = report ? quickFixes(session, report, isAsked) : [];
    if (!wants(CodeActionKind.RefactorRewrite)) return fixes;
    return [...fixes, ...refactorings(session, await workspace.consumersIn(path, token), isAsked)];
  });
}
