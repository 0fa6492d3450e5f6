import { type CodeAction, type QuickPickItem, QuickPickItemKind, Range, window, workspace } from 'vscode';
import type { ConsumerInfo } from '../../../server/src/lsp/protocol';
import { withoutIcons, withoutLinks } from '../plain-text';
import type { Server } from '../server';
import { byExplanation, type FindingInfo } from './order';
import { goTo, placeName } from './places';

export const consumerItem = ({ name, groupId, topics, location }: ConsumerInfo): QuickPickItem => ({
  label: withoutIcons(name),
  description: withoutIcons([groupId, topics.join(', ')].filter(Boolean).join(' · ')),
  detail: withoutIcons(placeName(location)),
});

export async function pickConsumer(consumers: ConsumerInfo[], title: string): Promise<ConsumerInfo | undefined> {
  if (consumers.length === 1) return consumers[0];
  const items = consumers.map((consumer) => ({ ...consumerItem(consumer), consumer }));
  return (await window.showQuickPick(items, { title, matchOnDescription: true, matchOnDetail: true }))?.consumer;
}

interface FixItem extends QuickPickItem {
  fix?: { finding: FindingInfo; title: string };
}

async function fixItems(server: Server, finding: FindingInfo): Promise<FixItem[]> {
  const actions = await server.quickFixes(finding);
  return [
    { label: finding.rule, kind: QuickPickItemKind.Separator },
    ...actions.map(({ title, edit }) => ({
      label: withoutIcons(title),
      detail: withoutIcons((edit?.entries() ?? []).map(([uri]) => workspace.asRelativePath(uri)).join(', ')),
      fix: { finding, title },
    })),
  ];
}

/** Goes to the finding that best explains an eviction, and offers its fixes, then those of the others. */
export async function offerFixes(server: Server, findings: FindingInfo[]): Promise<void> {
  const ordered = findings.toSorted(byExplanation);
  const [first] = ordered;
  if (!first) return;
  await goTo(first.location);
  const items = (await Promise.all(ordered.map((finding) => fixItems(server, finding)))).flat();
  if (!items.some(({ fix }) => fix)) {
    void window.showInformationMessage(withoutLinks(`There is no automatic fix for this. ${first.message}`));
    return;
  }
  const fix = (await window.showQuickPick(items, { title: 'Fix Consumer', placeHolder: first.message }))?.fix;
  if (!fix) return;
  await goTo(fix.finding.location);
  // Asked for again, as a file may have changed while the list was open.
  const action = (await server.quickFixes(fix.finding)).find(({ title }) => title === fix.title);
  if (!action || !(await apply(action)))
    void window.showWarningMessage('The code has changed, so the fix was not applied.');
}

async function apply({ edit }: CodeAction): Promise<boolean> {
  if (!edit || !(await workspace.applyEdit(edit))) return false;
  // A fix often changes only a config file, which is then shown, to be read and saved.
  const files = edit.entries();
  const active = window.activeTextEditor?.document.uri.toString();
  const [uri, [change] = []] = files[0] ?? [];
  if (uri && change && !files.some(([each]) => each.toString() === active)) {
    await window.showTextDocument(uri, { selection: new Range(change.range.start, change.range.start) });
  }
  return true;
}
