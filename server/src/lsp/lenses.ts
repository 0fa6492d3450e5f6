import { type CodeLens, CodeLensRefreshRequest } from 'vscode-languageserver';
import type { Report } from '../service/report';
import { pathOf, rangeOf } from './documents';
import { consumersAt } from './hover';
import { showMessage } from './messages';
import { planIdOf } from './plan-ids';
import { hasPlanner, openPlanner } from './plans';
import { type ShowBudgetArguments, showBudgetCommand } from './protocol';
import type { Session } from './session';

/** A line above each consumer with its budget. */
export class Lenses {
  #announced = '';

  constructor(private readonly session: Session) {
    const { connection, workspace } = session;
    connection.onCodeLens(async ({ textDocument: { uri } }, token) => {
      const report = { consumers: await workspace.consumersIn(pathOf(uri) ?? '', token) };
      // A wrapper's callers may all look alike.
      const distinct = new Map(report.consumers.map((each) => [`${each.site.start} ${each.headline}`, each]));
      return [...distinct.values()].flatMap((consumer): CodeLens[] => {
        const { start } = rangeOf(consumer.site);
        const target: ShowBudgetArguments = [uri, start];
        const budget = { title: consumer.headline, command: showBudgetCommand, arguments: target };
        // First, as after the long budget it would be out of sight.
        const plan = hasPlanner(session) ? [openPlanner('Plan…', planIdOf(report, consumer))] : [];
        return [...plan, budget].map((command) => ({ range: { start, end: start }, command }));
      });
    });
    // The protocol cannot open a hover. The VS Code client does that itself; other editors get the verdict as a message.
    connection.onExecuteCommand(async (command) => {
      for (const consumer of await consumersAt(session, ...(command.arguments as ShowBudgetArguments))) {
        showMessage(connection, 'Info', consumer.details().summary.join(' '));
      }
    });
  }

  /** An editor asks again for the file being edited, but cannot know that a config file changes another's lens. */
  async announce({ consumers }: Report): Promise<void> {
    const headlines = consumers.map(({ site, headline }) => `${site.source.path} ${headline}`).join('\n');
    if (headlines === this.#announced) return;
    this.#announced = headlines;
    const { connection, capabilities } = this.session;
    if (capabilities.workspace?.codeLens?.refreshSupport) await connection.sendRequest(CodeLensRefreshRequest.type);
  }
}
