// One question each. Escape throws a `CancellationError`, so that a series of them reads straight through.
import { CancellationError, commands, type InputBoxOptions, type QuickPickItem, window } from 'vscode';
import { withoutIcons, withoutLinks } from '../plain-text';
import type { Entry } from './entries';

function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new CancellationError();
  return answer;
}

export async function unlessCancelled<T>(questions: () => Promise<T>): Promise<T | undefined> {
  try {
    return await questions();
  } catch (error) {
    if (error instanceof CancellationError) return undefined;
    throw error;
  }
}

interface Question extends Pick<InputBoxOptions, 'value' | 'valueSelection' | 'placeHolder' | 'password'> {
  title: string;
  prompt: string;
  optional?: boolean;
  problem?: (text: string) => string | undefined;
}

/** It stays open while the answer is fetched from another window. A password keeps its spaces. */
export async function ask({ prompt, optional, problem, ...options }: Question): Promise<string> {
  const clean = (text: string): string => (options.password ? text : text.trim());
  const answer = await window.showInputBox({
    ...options,
    prompt: withoutLinks(prompt),
    ignoreFocusOut: true,
    validateInput(text) {
      if (!clean(text)) return optional ? undefined : 'This cannot be empty.';
      const message = problem?.(clean(text));
      return message && withoutLinks(message);
    },
  });
  return clean(answered(answer));
}

export interface Choice<T> extends QuickPickItem {
  value: T;
}

const asText = <T>(choice: Choice<T>): Choice<T> => ({
  ...choice,
  label: withoutIcons(choice.label),
  description: choice.description && withoutIcons(choice.description),
  detail: choice.detail && withoutIcons(choice.detail),
});

export async function pick<T>(
  title: string,
  placeHolder: string,
  choices: Choice<T>[] | Promise<Choice<T>[]>,
): Promise<T> {
  const items = Promise.resolve(choices).then((all) => all.map(asText));
  return answered(await window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true })).value;
}

export async function askFile(title: string): Promise<string> {
  return answered((await window.showOpenDialog({ title, openLabel: 'Select' }))?.[0]).fsPath;
}

/** A dialog, as a notification would cut the detail short. Both texts are shown as they are. */
export async function decide<T>(message: string, detail: string, buttons: Record<string, T>): Promise<T> {
  const items = Object.entries(buttons).map(([title, value]) => ({ title, value }));
  return answered(await window.showWarningMessage(message, { modal: true, detail }, ...items)).value;
}

/** Offers to open the settings at an entry that cannot be used, and ends the questions. */
export async function showProblem({ name, scope, problem = '' }: Entry<unknown>, key: string): Promise<never> {
  await decide(`${name}: its settings cannot be used`, problem, { 'Open Settings': true });
  const command = scope === 'user' ? 'workbench.action.openSettingsJson' : 'workbench.action.openWorkspaceSettingsFile';
  await commands.executeCommand(command, { revealSetting: { key } });
  throw new CancellationError();
}
