import { type Ignore, readDirectives } from '../config/directives';
import type { Latency } from '../config/project-settings';
import { contains, type Mistake, type Site } from '../text/source';
import type { FunctionDecl, Stmt, TypeDecl, Unit } from './form';
import type { Program } from './program';
import { functionsOf, nodesIn, statementsOf, typesOf } from './walk';

/** A file's `pollwise` comments, tied to what they stand above. */
export interface Notes {
  latencies: Map<FunctionDecl | TypeDecl | Stmt, Latency>;
  ignores: Ignore[];
  mistakes: Mistake[];
}

const innermost = <T extends Site>(sites: T[]): T | undefined =>
  sites.reduce<T | undefined>((best, site) => (!best || contains(best, site) ? site : best), undefined);

const isSimple = (stmt: Stmt): boolean => stmt.kind === 'declare' || stmt.kind === 'evaluate' || stmt.kind === 'exit';

/** The function that a declaration or a property, beginning at `offset`, does nothing but name. */
function functionNamedAt(unit: Unit, offset: number): FunctionDecl | undefined {
  const naming = /^[\w$#.'" \t]*(?::[^=\n]*)?[=:]?\s*$/;
  return innermost(
    functionsOf(unit).filter((fn) =>
      fn.start <= offset
        ? offset < fn.bodyStart
        : fn.start - offset < 200 && naming.test(unit.source.text.slice(offset, fn.start)),
    ),
  );
}

function subjectAt(unit: Unit, offset: number): FunctionDecl | Stmt | undefined {
  const fn = functionNamedAt(unit, offset);
  if (fn) return fn;
  const point = { source: unit.source, start: offset, end: offset + 1 };
  const around = statementsOf(unit).filter((stmt) => contains(stmt, point));
  const stmt = around.find((each) => each.start === offset) ?? innermost(around.filter(isSimple));
  const takesTime = (node: { kind: string }): boolean => ['call', 'new', 'await'].includes(node.kind);
  return stmt && nodesIn([stmt]).some(takesTime) ? stmt : undefined;
}

export function readNotes(unit: Unit, ruleNames: readonly string[]): Notes {
  const directives = readDirectives(unit.comments, ruleNames);
  const notes: Notes = { latencies: new Map(), ignores: [], mistakes: [...directives.mistakes] };
  for (const latency of directives.latencies) {
    const listener = typesOf(unit).find(
      (type) => type.annotations.length > 0 && type.start <= latency.target && latency.target <= type.nameSite.start,
    );
    const subject = listener ?? subjectAt(unit, latency.target);
    if (subject) notes.latencies.set(subject, latency);
    else
      notes.mistakes.push({
        site: latency.site,
        message: 'This P99 has no effect: put it above a handler, a function or a call.',
      });
  }
  for (const { rules, site, target } of directives.ignores) {
    // The next line, and the rest of a signature or a call that begins on it.
    const line = unit.source.lineAt(target);
    const subject = subjectAt(unit, target);
    const end = !subject ? 0 : 'bodyStart' in subject ? subject.bodyStart : endOfCall(subject);
    notes.ignores.push({ rules, site, span: { ...line, end: Math.max(line.end, end) } });
  }
  return notes;
}

function endOfCall(stmt: Stmt): number {
  if (!isSimple(stmt)) return 0;
  const block = nodesIn([stmt]).find((node) => node.kind === 'closure');
  return block?.kind === 'closure' && stmt.source.text[block.fn.bodyStart] === '{' ? block.fn.bodyStart : stmt.end;
}

/** The comments that silence a rule at any of these places. */
export const ignoresAt = (program: Program, rule: string, places: readonly Site[]): Ignore[] =>
  places.flatMap((site) => {
    const unit = program.unitAt(site);
    const { ignores } = unit ? program.notes(unit) : program.configNotes(site.source);
    return ignores.filter(
      ({ rules, span }) => rules.includes(rule) && span.start <= site.start && site.start <= span.end,
    );
  });
