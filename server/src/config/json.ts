import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Mistake, Site, Source } from '../text/source';
import { checkDepth, type ConfigFile, type Entry, keyCounter, singleDocument } from './document';
import { joinKey } from './keys';

export function readJson(source: Source): ConfigFile {
  const entries: Entry[] = [];
  const mistakes: Mistake[] = [];
  const counted = keyCounter();
  const at = (start: number, length: number): Site => ({ source, start, end: start + length });
  const insideQuotes = (start: number, length: number): Site => at(start + 1, Math.max(length - 2, 0));
  /** For each open object or array, the name that leads to the value being read. */
  const names: Site[] = [];
  const open = (start: number, length: number): void => {
    checkDepth(names.push(names.at(-1) ?? at(start, length)), at(start, length));
  };
  const close = (): void => void names.pop();

  visit(
    source.text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(_name, start, length) {
        names[names.length - 1] = insideQuotes(start, length);
      },
      onLiteralValue(value: string | number | boolean | null, start, length, _line, _character, path) {
        const keySite = names.at(-1);
        if (!keySite) return;
        entries.push(
          counted({
            key: path().reduce<string>((key, step) => joinKey(key, typeof step === 'number' ? `[${step}]` : step), ''),
            value: String(value ?? ''),
            site: (typeof value === 'string' ? insideQuotes : at)(start, length),
            keySite,
          }),
        );
      },
      onError(code, start, length) {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        // Later errors mostly follow from the first.
        if (mistakes.length > 0) return;
        mistakes.push({ site: at(start, length), message: `This is not valid JSON: ${cause.toLowerCase()}.` });
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return { documents: singleDocument(source, entries), mistakes };
}
