// Leaves to other extensions what they do already.
import { setTimeout } from 'node:timers/promises';
import {
  CompletionItemKind,
  CompletionList,
  type Diagnostic,
  type Disposable,
  extensions,
  languages,
  type TextDocument,
  type Uri,
} from 'vscode';
import type { HandleDiagnosticsSignature, Middleware } from 'vscode-languageclient/node';

/** The rules whose findings in a config file Spring Boot Tools, or the YAML extension with our schema, may have too. */
const SHARED_RULES = new Set(['ignored-config', 'invalid-config', 'invalid-directive']);
const NEIGHBOUR = /spring|^yaml/i;
const CONFIG_FILE = /\.(properties|ya?ml)$/;

function isShared({ code }: Diagnostic): boolean {
  return SHARED_RULES.has(String(typeof code === 'object' ? code.value : code));
}

/** Whether something else completes this code's names, and goes to their definitions. */
const hasLanguageSupport = ({ languageId }: TextDocument): boolean =>
  languageId === 'java' ? extensions.getExtension('redhat.java') !== undefined : /^(java|type)script/.test(languageId);

/** The editor holds back every extension's suggestions for the slowest, and one file's analysis cannot be interrupted. */
const PATIENCE_MS = 150;

export const deferToLanguages: Middleware = {
  async provideCompletionItem(document, position, context, token, next) {
    const asked = next(document, position, context, token);
    // An incomplete list is asked for again at the next key.
    const offered = await (CONFIG_FILE.test(document.uri.path)
      ? asked
      : Promise.race([asked, setTimeout(PATIENCE_MS, new CompletionList([], true))]));
    if (!Array.isArray(offered) || !hasLanguageSupport(document)) return offered;
    return offered.filter(({ kind }) => kind !== CompletionItemKind.Constant);
  },
  // A second answer would turn a jump to `poll` or `run` into a list. Go to References still has the settings.
  provideDefinition: (document, position, token, next) =>
    hasLanguageSupport(document) ? undefined : next(document, position, token),
};

/** Holds back a finding for as long as a neighbour flags the same text. Its quick fixes are still offered. */
export class Unrepeated implements Disposable {
  readonly #files = new Map<string, () => void>();
  readonly #listener = languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) this.#files.get(uri.toString())?.();
  });

  publish(uri: Uri, all: Diagnostic[], show: HandleDiagnosticsSignature): void {
    this.#files.delete(uri.toString());
    if (!CONFIG_FILE.test(uri.path) || !all.some(isShared)) {
      show(uri, all);
      return;
    }
    let shown: string | undefined;
    const refresh = (): void => {
      const theirs = languages.getDiagnostics(uri).filter(({ source = '' }) => NEIGHBOUR.test(source));
      const kept = all.map((ours) => !isShared(ours) || !theirs.some(({ range }) => range.intersection(ours.range)));
      // Showing them is itself a change of diagnostics.
      if (String(kept) === shown) return;
      shown = String(kept);
      show(
        uri,
        all.filter((_, index) => kept[index]),
      );
    };
    this.#files.set(uri.toString(), refresh);
    refresh();
  }

  dispose(): void {
    this.#listener.dispose();
  }
}
