// A client's .properties file, which remembers what was asked of it. No message quotes a value: any may be a secret.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { readProperties } from '../../config/properties';
import { Source, textOf } from '../../text/source';
import { unusable } from '../failure';

const PLACEHOLDER = /\$\{[^{}]*\}|\{\{[^{}]*\}\}/;
/** Within a password such characters may be chance. */
const WHOLE_PLACEHOLDER = new RegExp(`(^|=\\s*["']?)(${PLACEHOLDER.source})(["'\\s;]|$)`);
const SECRET_KEY = /password|secret|jaas/;
/** librdkafka's tools take a backslash as it stands. */
const UNESCAPED_KEY = /^(sasl\.(username|password|oauthbearer\.client\.secret)|ssl\.(ca|certificate|key)\.location)$/;

export class ClientProperties {
  readonly #entries = new Map<string, { value: string; line: number }>();
  readonly #asked = new Set<string>();

  constructor(
    readonly file: string,
    text: string,
  ) {
    const source = new Source(file, text);
    for (const { key, value, site, keySite } of readProperties(source).documents.flatMap(({ entries }) => entries)) {
      const isUnescaped = UNESCAPED_KEY.test(key) && !/[\r\n]/.test(textOf(site));
      // Kafka trims every value, passwords too.
      this.#entries.set(key, {
        value: (isUnescaped ? textOf(site) : value).trim(),
        line: source.position(keySite.start).line + 1,
      });
    }
  }

  has(key: string): boolean {
    return this.#entries.has(key);
  }

  /** The value of the first of these spellings that has one. */
  get(...keys: string[]): string | undefined {
    for (const key of keys) this.#asked.add(key);
    const key = keys.find((each) => this.#entries.get(each)?.value);
    const value = key && this.#entries.get(key)?.value;
    if (!key || !value) return undefined;
    const isSecret = SECRET_KEY.test(key);
    if ((isSecret && !this.has('config.providers') ? WHOLE_PLACEHOLDER : PLACEHOLDER).test(value)) {
      this.refuse(key, 'holds a placeholder', 'Put the value itself there: Pollwise runs no config providers.');
    }
    if (value.includes('\uFFFD')) this.refuse(key, 'is not UTF-8 text', 'Save the file as UTF-8.');
    if (!isSecret && /(password|secret|jaas\.config)\s*=/.test(value)) {
      this.refuse(key, 'runs on into another setting', 'Put each on a line of its own, with no backslash at its end.');
    }
    return value;
  }

  /** A relative path starts at the file's folder, or else, as for Kafka's tools, at the working folder. */
  path(key: string): string | undefined {
    const value = this.get(key);
    if (!value) return undefined;
    if (/^[a-z]:[^\\/]|\p{Cc}/iu.test(value)) {
      this.refuse(key, 'is a path that has lost its backslashes', 'Write each twice, or use forward slashes.');
    }
    if (path.win32.isAbsolute(value)) return value;
    const beside = path.resolve(path.dirname(this.file), value);
    return !existsSync(beside) && existsSync(value) ? path.resolve(value) : beside;
  }

  unasked(): string[] {
    return [...this.#entries.keys()].filter((key) => !this.#asked.has(key));
  }

  refuse(key: string, problem: string, remedy: string): never {
    const line = this.#entries.get(key)?.line;
    const place = line ? `${this.file}, line ${line}` : this.file;
    throw unusable(`In ${place}, ${key} ${problem}.`, remedy);
  }
}
