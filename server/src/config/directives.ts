import { type Mistake, type Site, textOf } from '../text/source';
import { badLatency, quote, unknownName } from './advice';
import { parseLatency } from '../text/duration';
import type { Latency } from './project-settings';

interface Targeted {
  /** The offset of the first code that the directive applies to. */
  target: number;
}

/** A `pollwise-ignore` comment. `site` is its own text, and `span` that in which the rules are silenced. */
export interface Ignore {
  rules: string[];
  site: Site;
  span: Site;
}

export interface Directives {
  /** A `site` is the directive's own text. */
  latencies: (Latency & Targeted)[];
  ignores: (Omit<Ignore, 'span'> & Targeted)[];
  mistakes: Mistake[];
}

/** A comment line that starts, after its comment marks, with `pollwise:` or `pollwise-ignore`. */
const DIRECTIVE = /^([ \t/*#!]*)(pollwise(?:-ignore(?![\w-])|[ \t]*[:：]).*)/gim;

/** Reads the `pollwise:` and `pollwise-ignore` directives among all the comments of one file. */
export function readDirectives(comments: readonly Site[], rules: readonly string[]): Directives {
  const found: Directives = { latencies: [], ignores: [], mistakes: [] };
  let targets: Map<Site, number> | undefined;
  for (const comment of comments) {
    for (const { index, 1: marks = '', 2: line = '' } of textOf(comment).replace(/\*\/$/, '').matchAll(DIRECTIVE)) {
      const start = comment.start + index + marks.length;
      const site = { source: comment.source, start, end: start + line.trimEnd().length };
      targets ??= targetsOf(comments);
      const target = targets.get(comment) ?? comment.end;
      if (/^pollwise-/i.test(line)) readIgnore(site, target, rules, found);
      else readLatency(site, target, found);
    }
  }
  return found;
}

const within = ({ source, start }: Site, offset: number, text: string): Site => ({
  source,
  start: start + offset,
  end: start + offset + text.length,
});

function readLatency(site: Site, target: number, { latencies, mistakes }: Directives): void {
  const text = textOf(site);
  const [lead = '', name = '', key = '', equals] = /^([^:：]*.\s*)([\w.-]*)\s*([=＝]\s*)?/.exec(text) ?? [];
  const rest = text.slice(lead.length);
  if (!equals) {
    // Without a figure or a directive's key, it is a sentence that starts with the name.
    if (/^(p\d+|\d.*|ignore)$/i.test(key) || (key === '' && rest === '')) {
      mistakes.push({ site, message: 'Write "pollwise: p99=1.85s" or "pollwise-ignore RULE: reason".' });
    }
  } else if (key.toLowerCase() !== 'p99') {
    const message = `Unknown key ${quote(key)}. Write "pollwise: p99=1.85s".`;
    mistakes.push({ site: within(site, name.length, key), message });
  } else {
    const [spaced = '', word = ''] = /^([-+.\wµμ]*(?:,\d\w*)?)(?:\s+[a-zµμ]+\b)?/i.exec(rest) ?? [];
    const written = parseLatency(spaced) ? spaced : word.replace(/\.$/, '');
    const ms = parseLatency(written);
    if (ms) latencies.push({ ms, site: { ...site, end: site.start + lead.length + written.length }, target });
    else mistakes.push({ site: written ? within(site, lead.length, written) : site, message: badLatency(written) });
  }
}

function readIgnore(site: Site, target: number, known: readonly string[], { ignores, mistakes }: Directives): void {
  const text = textOf(site);
  const [, lead = '', list = '', after = ''] =
    /^(\S{15}[\s:：]*)((?:[\w-]+(?:\s*[,，]\s*[\w-]+)*)?)(.*)/.exec(text) ?? [];
  const reason = /^\s*[:：](.*)/.exec(after)?.[1]?.trim();
  const names = [...list.matchAll(/[\w-]+/g)];
  const rules = names.map(([name]) => name).filter((name) => known.includes(name));
  const isSentence = list !== '' && !list.includes('-') && reason === undefined && /^\s+\S/.test(after);
  if (isSentence && !/[:：]/.test(lead)) return;
  if (isSentence || !list) {
    mistakes.push({ site, message: 'Name the rule to ignore, and say why: "pollwise-ignore RULE: reason".' });
    return;
  }

  for (const { 0: name, index } of names) {
    if (known.includes(name)) continue;
    mistakes.push({ site: within(site, lead.length + index, name), message: unknownName('rule', name, known) });
  }
  if (!reason) {
    mistakes.push({ site, message: `This ignores nothing until it says why: "pollwise-ignore ${list}: reason".` });
  } else if (rules.length > 0) ignores.push({ rules, site, target });
}

/** A comment that trails code applies to its own line, and any other to the code that follows. */
function targetsOf(comments: readonly Site[]): Map<Site, number> {
  const inOrder = comments.toSorted((a, b) => a.start - b.start);
  /** By a comment's start, the first code after it. */
  const nextCode = new Map<number, number>();
  const codeFrom = ({ source }: Site, offset: number): number => {
    const nonBlank = /\S|$/g;
    nonBlank.lastIndex = offset;
    const next = nonBlank.exec(source.text)?.index ?? offset;
    return nextCode.get(next) ?? next;
  };
  for (const comment of inOrder.toReversed()) nextCode.set(comment.start, codeFrom(comment, comment.end));

  const targets = new Map<Site, number>();
  let previousEnd = 0;
  let line = { start: -1, code: 0 };
  for (const comment of inOrder) {
    const lineStart = comment.start - comment.source.position(comment.start).character;
    // The line may begin inside the comment before.
    if (line.start !== lineStart)
      line = { start: lineStart, code: codeFrom(comment, Math.max(lineStart, previousEnd)) };
    targets.set(comment, line.code < comment.start ? line.code : codeFrom(comment, comment.end));
    previousEnd = comment.end;
  }
  return targets;
}
