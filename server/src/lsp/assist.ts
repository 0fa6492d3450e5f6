import {
  type CancellationToken,
  type CompletionItem,
  CompletionItemKind,
  type InlayHint,
  InlayHintRefreshRequest,
  type Location,
  MarkupKind,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import type { Assistant } from '../service/assist/assistant';
import type { Explanation, Hint } from '../service/assist/help';
import { escapeMarkdown } from '../text/markdown';
import type { Source } from '../text/source';
import { pathOf, rangeOf } from './documents';
import type { Session } from './session';

const KINDS = {
  key: CompletionItemKind.Property,
  constant: CompletionItemKind.Constant,
  value: CompletionItemKind.Value,
};

interface Opened {
  assistant: Assistant;
  source: Source;
  /** Spring Boot Tools gives the files that it serves language ids of its own. */
  isSprings: boolean;
}

function open({ documents, workspace }: Session, uri: string): Opened | undefined {
  const path = pathOf(uri) ?? '';
  const assistant = workspace.assistantFor(path);
  const source = assistant?.open(path, documents.text(path));
  const isSprings = documents.languageId(path)?.startsWith('spring-boot-properties') ?? false;
  return assistant && source && { assistant, source, isSprings };
}

export async function settingAt(
  session: Session,
  { textDocument, position }: TextDocumentPositionParams,
  token: CancellationToken,
): Promise<Explanation | undefined> {
  const report = await session.workspace.promptReport(token);
  const file = open(session, textDocument.uri);
  return file?.assistant[report ? 'explain' : 'explainEarly'](
    file.source,
    file.source.offset(position),
    file.isSprings,
  );
}

/** Completion, and the way from a setting to its consumers and back. */
export function offerSettings(session: Session): void {
  const { connection, documents } = session;
  // It waits for no report: the editor holds back its whole list until every extension has answered.
  connection.onCompletion(({ textDocument, position }) => {
    const file = open(session, textDocument.uri);
    const found = file?.assistant.suggest(file.source, file.source.offset(position), file.isSprings);
    return found?.items.map(({ kind, label, text, detail, meaning }, index): CompletionItem => ({
      label,
      kind: KINDS[kind],
      detail,
      labelDetails: { description: detail },
      documentation: meaning && { kind: MarkupKind.Markdown, value: escapeMarkdown(meaning) },
      sortText: String(index).padStart(3, '0'),
      textEdit: { range: rangeOf(found.site), newText: text },
    }));
  });

  const counterparts = async (
    { textDocument, position }: TextDocumentPositionParams,
    token: CancellationToken,
  ): Promise<Location[]> => {
    await session.workspace.report(token);
    const file = open(session, textDocument.uri);
    const sites = file?.assistant.counterparts(file.source, file.source.offset(position)) ?? [];
    return sites.map((site) => documents.location(site));
  };
  connection.onReferences(counterparts);
  connection.onDefinition(counterparts);
}

const labelsOf = (hints: Hint[]): string => hints.map(({ label }) => label).join();

/** `5 min` after 300000. */
export class Hints {
  /** By URI, what the editor was last given. */
  readonly #given = new Map<string, string>();

  constructor(private readonly session: Session) {
    session.connection.languages.inlayHint.on(async ({ textDocument: { uri }, range }, token) => {
      await session.workspace.report(token);
      const hints = this.#hintsIn(uri);
      this.#given.set(uri, labelsOf(hints));
      return hints
        .map(({ site, label }): InlayHint => ({ position: rangeOf(site).end, label, paddingLeft: true }))
        .filter(({ position }) => range.start.line <= position.line && position.line <= range.end.line);
    });
  }

  /** An editor asks again for the file being edited, but cannot know that a constant changes another's hint. */
  async announce(): Promise<void> {
    const { connection, capabilities, documents } = this.session;
    if (!capabilities.workspace?.inlayHint?.refreshSupport) return;
    for (const uri of this.#given.keys()) if (documents.version(pathOf(uri) ?? '') === null) this.#given.delete(uri);
    const stale = [...this.#given].filter(([uri, labels]) => labelsOf(this.#hintsIn(uri)) !== labels);
    for (const [uri] of stale) this.#given.delete(uri);
    if (stale.length > 0) await connection.sendRequest(InlayHintRefreshRequest.type);
  }

  #hintsIn(uri: string): Hint[] {
    const file = open(this.session, uri);
    return file?.assistant.hints(file.source) ?? [];
  }
}
