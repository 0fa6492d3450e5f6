import { createHash } from 'node:crypto';
import type { Diagnostic, DocumentDiagnosticReport } from 'vscode-languageserver';
import type { Report } from '../service/report';
import { groupBy } from '../text/group';
import { sameItems } from '../workspace/memo';
import { pathOf } from './documents';
import { diagnosticOf, problemsOf, skippedDiagnostic } from './problems';
import type { Session } from './session';

interface FileDiagnostics {
  uri: string;
  items: Diagnostic[];
  /** Equal for equal diagnostics. */
  resultId: string;
  /** All that they were made from. */
  inputs: unknown[];
}

const none = (uri: string): FileDiagnostics => ({ uri, items: [], resultId: 'none', inputs: [] });

const answer = ({ items, resultId }: FileDiagnostics, known: string | undefined): DocumentDiagnosticReport =>
  resultId === known ? { kind: 'unchanged', resultId } : { kind: 'full', resultId, items };

/** Answers any editor that pulls diagnostics, and pushes them to one that did not say it would. */
export class Diagnostics {
  #latest: { report?: Report; files: Map<string, FileDiagnostics> } = { files: new Map() };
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
    if (report !== this.#latest.report) this.#latest = { report, files: this.#group(report) };
    return this.#latest.files;
  }

  /** An edit changes few files' diagnostics, so the others' are not written and hashed again. */
  #group(report: Report): Map<string, FileDiagnostics> {
    const { documents } = this.session;
    const problemsIn = groupBy(problemsOf(report), ({ site }) => site.source.path);
    const skippedIn = groupBy(report.skipped, ({ path }) => path);
    const files = new Map<string, FileDiagnostics>();
    for (const path of new Set([...problemsIn.keys(), ...skippedIn.keys()])) {
      const [problems, skipped] = [problemsIn.get(path) ?? [], skippedIn.get(path) ?? []];
      const inputs: unknown[] = [documents.openings, ...skipped];
      for (const { finding, site, message, related } of problems) {
        inputs.push(finding.rule, finding.severity, site, message);
        for (const each of related) inputs.push(each.site, each.message);
      }
      let file = this.#latest.files.get(path);
      if (!file || !sameItems(file.inputs, inputs)) {
        const uri = documents.uri(path);
        const items = [...problems.map((each) => diagnosticOf(this.session, each)), ...skipped.map(skippedDiagnostic)];
        file = {
          uri,
          items,
          inputs,
          resultId: createHash('sha256')
            .update(JSON.stringify([uri, items]))
            .digest('hex'),
        };
      }
      files.set(path, file);
    }
    return files;
  }
}
