import { type Catch, type Expr, type Stmt, type TypeRef, YIELD } from '../../program/form';
import { textOf } from '../../text/source';
import * as build from '../build';
import { type Case, lowerAll, lowerCommonStatement, lowerOptional, lowerTry, switchOver } from '../lowering';
import { childOf, childrenOf, fieldOf, fieldsOf, inner, need, partsOf, type SyntaxNode } from '../node';
import type { CSharpLowering } from './context';
import { lowerFunction, lowerVariables, unpack } from './lower-functions';
import { lowerTest } from './lower-patterns';
import { lowerTypeRef } from './lower-types';

export function lowerStatement(node: SyntaxNode, lower: CSharpLowering): Stmt[] {
  switch (node.type) {
    case 'local_declaration_statement':
    case 'variable_declaration':
      return lowerVariables(childOf(node, 'variable_declaration') ?? node, node, lower).map((variable) =>
        build.declare(node, variable),
      );
    case 'local_function_statement': {
      const fn = lowerFunction(node, lower);
      return [build.declare(node, build.variable(node, fn.name, undefined, build.closure(fn)))];
    }
    case 'using_statement':
    case 'lock_statement':
    case 'checked_statement':
    case 'unsafe_statement':
    case 'fixed_statement':
      return [lowerScoped(node, lower)];
    case 'for_statement':
      return [lowerFor(node, lower)];
    case 'foreach_statement':
      return [lowerEach(node, lower)];
    case 'try_statement':
      return [lowerTry(node, lower, (clause) => lowerCatch(clause, lower))];
    case 'switch_statement':
      return [lowerSwitch(node, lower)];
    case 'yield_statement':
      return [lowerYield(node, lower)];
    case 'return_statement':
      return [lowerReturn(node, lower)];
    case 'throw_statement':
      return [
        build.exit(node, 'throw', lowerOptional(partsOf(node)[0], lower) ?? build.name(node, lower.caught ?? '')),
      ];
    // Where it lands is not followed, but what comes next is not certain.
    case 'goto_statement':
      return [build.exit(node, 'continue')];
    case 'invocation_expression':
      return [build.evaluate(node, lower.expression(node))];
    default:
      return lowerCommonStatement(node, lower);
  }
}

const lowerPart = (part: SyntaxNode, lower: CSharpLowering): Stmt[] =>
  part.type === 'variable_declaration' ? lowerStatement(part, lower) : [build.evaluate(part, lower.expression(part))];

function lowerScoped(node: SyntaxNode, lower: CSharpLowering): Stmt {
  const parts = partsOf(node);
  const head = parts.slice(0, -1).flatMap((part) => lowerPart(part, lower));
  return build.block(node, [...head, ...parts.slice(-1).flatMap((body) => lower.body(body))]);
}

/** `return Task.CompletedTask` answers nothing. */
function lowerReturn(node: SyntaxNode, lower: CSharpLowering): Stmt {
  const [value] = partsOf(node);
  const isEmpty = !value || (value.type === 'member_access_expression' && textOf(value).endsWith('Task.CompletedTask'));
  return build.exit(node, 'return', isEmpty ? undefined : lower.expression(value, lower.returns));
}

function lowerYield(node: SyntaxNode, lower: CSharpLowering): Stmt {
  const [value] = partsOf(node);
  lower.yields = true;
  if (!value) return build.exit(node, 'return');
  return build.evaluate(node, build.call(node, build.name(node, YIELD), [lower.expression(value)], value));
}

function lowerFor(node: SyntaxNode, lower: CSharpLowering): Stmt {
  const init = fieldsOf(node, 'initializer').flatMap((part) => lowerPart(part, lower));
  const test = lowerOptional(fieldOf(node, 'condition'), lower);
  const step = lowerAll(fieldsOf(node, 'update'), lower);
  return build.block(node, [...init, build.loop(node, test, step, lower.body(need(node, 'body')))]);
}

function lowerEach(node: SyntaxNode, lower: CSharpLowering): Stmt {
  const left = need(node, 'left');
  const name = left.type === 'identifier' ? textOf(left) : `%${left.start}`;
  return {
    ...build.site(node),
    kind: 'each',
    variable: build.variable(left, name, lowerTypeRef(fieldOf(node, 'type'), lower)),
    iterable: lower.expression(need(node, 'right')),
    body: [...unpack(left, name).map((part) => build.declare(part, part)), ...lower.body(need(node, 'body'))],
  };
}

/** A filter that only leaves a shutdown out lets the catch take every failure. */
const ONLY_SPARES_SHUTDOWN = /^when\s*\((\w+ is not \w+CanceledException|![\w.]+\.IsCancellationRequested)\)$/;

/** What any other filter refuses is thrown on. */
function lowerFilter(filter: SyntaxNode | undefined, caught: string, lower: CSharpLowering): Stmt[] {
  if (!filter || ONLY_SPARES_SHUTDOWN.test(textOf(filter))) return [];
  const test = build.operator(filter, '!', [lower.expression(inner(filter))]);
  const then = [build.exit(filter, 'throw', build.name(filter, caught))];
  return [build.ifThen(filter, test, then)];
}

/** `when (e is A || e is B)` and `when (e is A or B)` make it a catch of those types. */
function typesChosenBy(filter: SyntaxNode | undefined, caught: string): TypeRef[] | undefined {
  const tests = filter
    ? textOf(inner(filter))
        .split('||')
        .map((test) => test.trim().split(/\s+(?:is|or)\s+/))
    : [];
  const names = tests.flatMap((test) => test.slice(1));
  const chooses = tests.every(([subject]) => subject === caught) && names.every((name) => /^[\w.]+$/.test(name));
  return chooses && names.length > 0 ? names.map((name) => ({ name, args: [] })) : undefined;
}

function lowerCatch(node: SyntaxNode, lower: CSharpLowering): Catch {
  const declaration = childOf(node, 'catch_declaration');
  const type = declaration && lowerTypeRef(fieldOf(declaration, 'type'), lower);
  const variable = declaration && fieldOf(declaration, 'name');
  const [outer, name] = [lower.caught, variable ? textOf(variable) : '%caught'];
  lower.caught = name;
  const filter = childOf(node, 'catch_filter_clause');
  const chosen = typesChosenBy(filter, name);
  const body = [...(chosen ? [] : lowerFilter(filter, name, lower)), ...lower.body(need(node, 'body'))];
  lower.caught = outer;
  return { ...build.site(node), types: chosen ?? (type ? [type] : []), name, body };
}

function lowerSection(section: SyntaxNode, subject: Expr, lower: CSharpLowering): Case {
  const isDefault = section.tokens.includes('default');
  const label = isDefault ? undefined : section.children[0];
  const body = lower.block(section.children.filter((child) => child !== label));
  if (!label) return { labels: [], body };
  const value = label.type === 'constant_pattern' ? inner(label) : label;
  if (!value.type.endsWith('_pattern') && !childOf(section, 'when_clause'))
    return { labels: [lower.expression(value)], body };
  // Any other subject than a name could do its work a second time.
  const test = lowerTest(label, subject.kind === 'name' ? subject : build.opaque(label), lower);
  return { labels: [build.opaque(label)], body: body.length > 0 ? [build.evaluate(label, test), ...body] : body };
}

function lowerSwitch(node: SyntaxNode, lower: CSharpLowering): Stmt {
  const subject = lower.expression(need(node, 'value'));
  const sections = childrenOf(fieldOf(node, 'body'), 'switch_section');
  return switchOver(
    node,
    subject,
    sections.map((section) => lowerSection(section, subject, lower)),
  );
}
