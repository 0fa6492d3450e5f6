import { commands, ConfigurationTarget, Disposable, type QuickPickItem, ThemeColor, window, workspace } from 'vscode';
import { plural } from '../../server/src/budget/format';
import { type EnvironmentInfo, type EnvironmentStatus, pickEnvironmentCommand } from '../../server/src/lsp/protocol';
import { withoutIcons } from './plain-text';
import type { Server } from './server';

const SETTING = 'environment';
const NONE_FOUND =
  'Pollwise has found no manifest, Compose file, Helm values or .env file for these consumers. Name them under "environments" in pollwise.yaml.';

type Choice = QuickPickItem & { name: string | undefined };

function choiceOf({ name, isDeclared, consumers, faults: [fault] }: EnvironmentInfo): Choice {
  const runs = consumers > 0 ? `runs ${plural(consumers, 'consumer')}` : 'runs no consumer that Pollwise can tell';
  return {
    name,
    label: withoutIcons(name),
    description: `${isDeclared ? 'pollwise.yaml' : 'found in the workspace'} · ${runs}`,
    detail: fault && `$(warning) ${withoutIcons(fault)}`,
  };
}

/** The status-bar item that names the chosen environment, and the command that chooses one. */
export class EnvironmentPicker implements Disposable {
  readonly #item = window.createStatusBarItem('pollwise.environment');
  readonly #registrations: Disposable;
  #chosen: string | null = null;

  constructor(private readonly server: Server) {
    this.#item.name = 'Pollwise Environment';
    this.#item.command = pickEnvironmentCommand;
    this.#registrations = Disposable.from(
      this.#item,
      server.onDidChangeEnvironment((status) => this.#show(status)),
      commands.registerCommand(pickEnvironmentCommand, () => this.#pick()),
    );
  }

  dispose(): void {
    this.#registrations.dispose();
  }

  #show({ chosen, isOffered, faults }: EnvironmentStatus): void {
    const item = this.#item;
    const isBroken = faults.length > 0;
    this.#chosen = chosen;
    item.text = `$(${isBroken ? 'warning' : 'server-environment'}) Pollwise: ${withoutIcons(chosen ?? 'no environment')}`;
    item.tooltip = isBroken
      ? faults.join('\n')
      : 'Choose the environment whose settings Kafka consumers are checked with';
    item.backgroundColor = isBroken ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    if (isOffered || chosen !== null) item.show();
    else item.hide();
  }

  async #pick(): Promise<void> {
    const all = await this.server.environments();
    const useful = all.filter(
      ({ name, isDeclared, consumers }) => isDeclared || consumers > 0 || name === this.#chosen,
    );
    if (useful.length === 0 && this.#chosen === null) return void window.showInformationMessage(NONE_FOUND);
    const none: Choice = {
      name: undefined,
      label: 'No environment',
      description: "the project's own settings, with findings that name their environment",
    };
    const choice = await window.showQuickPick([...useful.map(choiceOf), none], {
      title: 'Choose Environment',
      placeHolder: 'The variables and config to check Kafka consumers with',
    });
    if (!choice) return;
    const settings = workspace.getConfiguration('pollwise');
    if (!workspace.workspaceFolders) return settings.update(SETTING, choice.name, ConfigurationTarget.Global);
    // Only an empty name hides one in the user's settings.
    const name = choice.name ?? (settings.inspect(SETTING)?.globalValue ? '' : undefined);
    await settings.update(SETTING, name, ConfigurationTarget.Workspace);
  }
}
