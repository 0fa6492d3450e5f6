// The findings that a team has accepted for now, so that a check fails only on new ones.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { parse, type ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { type Finding, SEVERITY_RANK } from '../service/report';
import { messageOf } from '../text/errors';
import { groupBy } from '../text/group';
import { Source } from '../text/source';
import { diskHost, normalizePath } from '../workspace/disk';
import { fingerprintOf } from './fingerprint';
import { refusal } from './status';
import { writeAll } from './write';

const VERSION = 1;

const Entry = v.object({
  /** Relative to the baseline's folder. */
  file: v.string(),
  rule: v.string(),
  severity: v.picklist(['error', 'warning', 'information']),
  fingerprint: v.string(),
});
type Entry = v.InferOutput<typeof Entry>;
const Stored = v.object({ version: v.literal(VERSION), findings: v.array(Entry) });

const keyOf = ({ file, rule, fingerprint }: Entry): string => `${file} ${rule} ${fingerprint}`;

export interface Sorted {
  fresh: Finding[];
  /** How many findings it accepts. */
  accepted: number;
  /** Its entries that match no finding. */
  unmatched: Entry[];
}

export class Baseline {
  readonly #text: string | undefined;
  readonly #entries: Entry[];
  /** With links resolved, as findings' paths are. */
  readonly #folder: string;

  constructor(
    private readonly path: string,
    { mayBeMissing }: { mayBeMissing: boolean },
  ) {
    if (!existsSync(path) && !mayBeMissing)
      throw refusal(`there is no baseline ${path}. --update-baseline writes one.`);
    try {
      this.#folder = realpathSync.native(dirname(path));
      this.#text = existsSync(path) ? diskHost.read(path) : undefined;
      this.#entries = this.#text?.trim() ? entriesIn(new Source(path, this.#text)) : [];
    } catch (error) {
      throw refusal(`the baseline ${path} cannot be read: ${messageOf(error)}`);
    }
  }

  pathOf({ file }: Entry): string {
    return normalizePath(resolve(this.#folder, file));
  }

  /** An entry accepts one finding, of its own severity or a lower one. */
  sort(findings: readonly Finding[]): Sorted {
    const worstFirst = (a: Pick<Entry, 'severity'>, b: Pick<Entry, 'severity'>): number =>
      SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity];
    const left = new Map([...groupBy(this.#entries, keyOf)].map(([key, same]) => [key, same.toSorted(worstFirst)]));
    const accepted = new Set(
      findings.toSorted(worstFirst).filter((finding) => {
        const same = left.get(keyOf(this.#entryOf(finding))) ?? [];
        return same[0] && worstFirst(same[0], finding) <= 0 && same.shift();
      }),
    );
    const fresh = findings.filter((finding) => !accepted.has(finding));
    return { fresh, accepted: accepted.size, unmatched: [...left.values()].flat() };
  }

  /** One entry a line, in order, so that changes to it merge well. */
  write(findings: readonly Finding[], kept: readonly Entry[]): void {
    const entries = [...findings.map((finding) => this.#entryOf(finding)), ...kept];
    const lines = entries.map((entry) => `\n    ${JSON.stringify(entry)}`).sort();
    const after = `{\n  "version": ${VERSION},\n  "findings": [${lines.join(',')}\n  ]\n}\n`;
    const failure = writeAll([{ path: this.path, before: this.#text, after }]);
    if (failure) throw refusal(`the baseline ${this.path} cannot be written: ${failure.reason}`);
  }

  #entryOf(finding: Finding): Entry {
    const file = relative(this.#folder, finding.site.source.path).replaceAll(sep, '/');
    return { file, rule: finding.rule, severity: finding.severity, fingerprint: fingerprintOf(finding) };
  }
}

function entriesIn(source: Source): Entry[] {
  const errors: ParseError[] = [];
  // Deleting the last entry by hand leaves a comma.
  const json: unknown = parse(source.text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new Error(`line ${source.position(errors[0].offset).line + 1} is not JSON.`);
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(VERSION)) }), json)) {
    throw new Error('a later release of Pollwise wrote it.');
  }
  const { success, output, issues } = v.safeParse(Stored, json);
  if (success) return output.findings;
  throw new Error(`it is not a Pollwise baseline (see ${v.getDotPath(issues[0]) ?? 'its top'}).`);
}
