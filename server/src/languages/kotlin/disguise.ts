/**
 * The grammar reads an annotated class as an expression and `f<T>(x)` as two comparisons, without any error, and it
 * lacks `$$"…"`. So it is shown texts of the same length in which those are blanked out.
 */

export interface Disguise {
  /** Without annotations, and without the type arguments of calls. */
  code: string;
  /** Only the annotations, each as a call or a name. */
  annotations: string;
  /** By an annotation's end: where its `@` is. */
  starts: Map<number, number>;
}

const SPECIAL = /\/\/.*|\/\*|\${0,9}"(?:"")?|'(?:\\.|[^'\\\n])+'|`[^`\n]*`|(?<!\w)@|(?<=\w)<|\[\s*\]|[(){}]/g;
const ANNOTATION = /@(\w+:)?[\p{L}_][\p{L}\d_.]*/uy;
const TYPE_ARGUMENTS = /<(?=\s*(?:[A-Z*(]|in |out |[a-z.]+\.[A-Z]))(?:->|[\p{L}\w\s.,?*()<>]){1,400}/uy;

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** The end of the type arguments that open at `start`, if that is what they are. */
export function endOfTypeArguments(text: string, start: number): number | undefined {
  TYPE_ARGUMENTS.lastIndex = start;
  let depth = 0;
  for (const { 0: bracket, index } of TYPE_ARGUMENTS.exec(text)?.[0].matchAll(/->|[<>]/g) ?? []) {
    depth += Number(bracket === '<') - Number(bracket === '>');
    if (depth === 0) return start + index + 1;
  }
  return undefined;
}

class Scanner {
  /** In order: where, and what stands there instead. */
  readonly patches: [number, string][] = [];
  readonly annotations: { start: number; name: number; end: number }[] = [];

  constructor(private readonly text: string) {}

  /** Reads on past the bracket that closes the one before `from`, or to the end. */
  code(from: number, isBracketed: boolean): number {
    const { text } = this;
    let depth = 0;
    for (let at = from; ;) {
      SPECIAL.lastIndex = at;
      const match = SPECIAL.exec(text);
      if (!match) return text.length;
      const { 0: token, index } = match;
      at = index + token.length;
      if (token === '(' || token === '{') depth++;
      else if (token === ')' || token === '}') {
        if (--depth < 0 && isBracketed) return at;
      } else if (token === '@') at = this.#annotation(index, isBracketed);
      else if (token === '<') this.#typeArguments(index);
      else if (token === '/*') at = this.#comment(at);
      else if (token.startsWith('[')) this.patches.push([index, '_'.repeat(token.length)]);
      else if (/^\$*"/.test(token)) at = this.#string(index, token);
    }
  }

  #annotation(start: number, isNested: boolean): number {
    ANNOTATION.lastIndex = start;
    const [head, target = ''] = ANNOTATION.exec(this.text) ?? [];
    if (!head) return start + 1;
    const [afterName, known] = [start + head.length, this.patches.length];
    let end = this.text[afterName] === '(' ? this.code(afterName + 1, true) : afterName;
    // Its arguments are being typed.
    if (end > afterName && (end === this.text.length || this.text[end - 1] !== ')')) {
      this.patches.length = known;
      end = afterName + this.text.slice(afterName).search(/[\r\n]|$/);
    }
    if (!isNested) this.annotations.push({ start, name: start + 1 + target.length, end });
    return end;
  }

  #typeArguments(start: number): void {
    const end = endOfTypeArguments(this.text, start);
    const isNew = start >= (this.patches.at(-1)?.[0] ?? 0) + (this.patches.at(-1)?.[1].length ?? 0);
    if (end !== undefined && isNew && /^ ?[({]/.test(this.text.slice(end, end + 2)))
      this.patches.push([start, ' '.repeat(end - start)]);
  }

  /** Comments nest. */
  #comment(from: number): number {
    const marks = /\/\*|\*\//g;
    marks.lastIndex = from;
    for (let depth = 1, mark = marks.exec(this.text); mark; mark = marks.exec(this.text)) {
      depth += mark[0] === '/*' ? 1 : -1;
      if (depth === 0) return marks.lastIndex;
    }
    return this.text.length;
  }

  #string(start: number, opening: string): number {
    const dollars = opening.indexOf('"');
    const marks = opening.endsWith('"""') ? /"{3,}|\$\{/g : /\\.|["\n]|\$\{/g;
    if (dollars > 0) this.patches.push([start, ' '.repeat(dollars)]);
    marks.lastIndex = start + opening.length;
    for (let mark = marks.exec(this.text); mark; mark = marks.exec(this.text)) {
      if (mark[0].startsWith('\\')) continue;
      if (mark[0] !== '${') return marks.lastIndex;
      if (dollars > 1) this.patches.push([mark.index, '_']);
      else marks.lastIndex = this.code(marks.lastIndex, true);
    }
    return this.text.length;
  }
}

function patched(text: string, patches: readonly [number, string][]): string {
  let [result, at] = ['', 0];
  for (const [start, patch] of patches) {
    result += text.slice(at, start) + patch;
    at = start + patch.length;
  }
  return result + text.slice(at);
}

export function disguise(original: string): Disguise {
  const scanner = new Scanner(original);
  scanner.code(0, false);
  const text = patched(original, scanner.patches);
  let annotations = '';
  // The `@` makes room for the semicolon that parts it from the one before.
  for (const { start, name, end } of scanner.annotations)
    annotations = (annotations && `${annotations.padEnd(start)};`).padEnd(name) + text.slice(name, end);
  return {
    code: patched(
      text,
      scanner.annotations.map(({ start, end }) => [start, blank(text.slice(start, end))]),
    ),
    annotations: annotations && `${annotations}\n`,
    starts: new Map(scanner.annotations.map(({ start, end }) => [end, start])),
  };
}
