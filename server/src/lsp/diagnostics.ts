import { createHash } from 'node:crypto';
import type { Diagnostic, DocumentDiagnosticReport } from 'vscode-languageserver';
import type { Report } from '../service/report';
import { pathOf } from './documents';
import { diagnosticOf, problemsOf, skippedDiagnostic } from './problems';
import type { Session } from './session';

interface FileDiagnostics {
  uri: string;
  items: Diagnostic[];
  /** Equal for equal diagnostics. */
  resultId: string;
}

const none = (uri: string): FileDiagnostics => ({ uri, items: [], resultId: 'none' });

const answer = ({ items, resultId }: FileDiagnostics, known: string | undefined): DocumentDiagnosticReport =>
  resultId === known ? { kind: 'unchanged', resultId } : { kind: 'full', resultId, items };

/** Answers any editor that pulls diagnostics, and pushes them to one that did not say it would. */
export class Diagnostics {
  readonly #cache = new WeakMap<Report, Map<string, FileDiagnostics>>();
  #announced = new Map<string, FileDiagnostics>();

  constructor(private readonly session: Session) {
    const { connection, documents, workspace } = session;
    connection.languages.diagnostics.on(async ({ textDocument: { uri }, previousResultId }, token) => {
      const files = this.#byPath(await workspace.report(token));
      return answer(files.get(pathOf(uri) ?? '') ?? none(uri), previousResultId);
    });
    connection.languages.diagnostics.onWorkspace(async ({ previousResultIds }, token) => {
      const files = new Map(this.#byPath(await workspace.report(token)));
      const known = new Map<string, string>();
      for (const { uri, value } of previousResultIds) {
        const path = pathOf(uri) ?? uri;
        known.set(path, value);
        if (!files.has(path)) files.set(path, none(uri));
      }
      const items = Array.from(files, ([path, file]) => ({
        uri: file.uri,
        version: documents.version(path),
        ...answer(file, known.get(path)),
      }));
      return { items };
    });
  }

  /** Tells the editor what differs from the last announcement. */
  async announce(report: Report): Promise<void> {
    const { connection, capabilities, documents } = this.session;
    const [before, now] = [this.#announced, this.#byPath(report)];
    this.#announced = now;
    const changes = [...new Set([...before.keys(), ...now.keys()])].flatMap((path) => {
      const [old, file] = [before.get(path), now.get(path)];
      const cleared = old && old.uri !== file?.uri ? [none(old.uri)] : [];
      const renewed = file && file.resultId !== old?.resultId ? [file] : [];
      return [...cleared, ...renewed].map(({ uri, items }) => ({
        uri,
        version: documents.version(path) ?? undefined,
        diagnostics: items,
      }));
    });
    if (!capabilities.textDocument?.diagnostic) {
      await Promise.all(changes.map((change) => connection.sendDiagnostics(change)));
    } else if (changes.length > 0 && capabilities.workspace?.diagnostics?.refreshSupport) {
      await connection.languages.diagnostics.refresh();
    }
  }

  #byPath(report: Report): Map<string, FileDiagnostics> {
    const files = this.#cache.get(report) ?? this.#group(report);
    this.#cache.set(report, files);
    return files;
  }

  #group(report: Report): Map<string, FileDiagnostics> {
    const files = new Map<string, FileDiagnostics>();
    const add = (path: string, diagnostic: Diagnostic): void => {
      const file = files.get(path) ?? none(this.session.documents.uri(path));
      file.items.push(diagnostic);
      files.set(path, file);
    };
    for (const problem of problemsOf(report)) add(problem.site.source.path, diagnosticOf(this.session, problem));
    for (const skipped of report.skipped) add(skipped.path, skippedDiagnostic(skipped));
    for (const file of files.values()) file.resultId = createHash('sha256').update(JSON.stringify(file)).digest('hex');
    return files;
  }
}
