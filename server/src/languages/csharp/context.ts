import type { Expr, Import, Stmt, TypeDecl, TypeRef } from '../../program/form';
import * as build from '../build';
import { type Lowering, lowerStatements } from '../lowering';
import type { SyntaxNode } from '../node';
import { lowerExpression } from './lower-expressions';
import { lowerStatement } from './lower-statements';

/** The children, with those of each `#if` in its place: the arm that a release build takes. */
export function activeIn(nodes: SyntaxNode[]): SyntaxNode[] {
  if (!nodes.some(({ type }) => type === 'preproc_if')) return nodes;
  const armOf = ({ children }: SyntaxNode): SyntaxNode[] => {
    const [test, other] = ['condition', 'alternative'].map((name) => children.find(({ field }) => field === name));
    if (test && /^(DEBUG|false)$/.test(test.source.text.slice(test.start, test.end))) return other ? armOf(other) : [];
    return activeIn(children.filter((child) => child !== test && child !== other));
  };
  return nodes.flatMap((node) => (node.type === 'preproc_if' ? armOf(node) : node));
}

const isLocalFunction = ({ type }: SyntaxNode): boolean => type === 'local_function_statement';

/** Lowers the code inside one type, or outside all of them. */
export class CSharpLowering implements Lowering {
  /** The variables that the statement in hand declares inside its expressions. */
  declared: Stmt[] = [];
  /** What the function in hand returns, which a bare `new()` there makes. */
  returns: TypeRef | undefined;
  /** Whether that function has a `yield`. */
  yields = false;
  /** The name of the exception that a bare `throw` passes on. */
  caught: string | undefined;

  constructor(
    readonly imports: Import[],
    readonly enclosing?: TypeDecl,
    /** The names of the type's methods, which may stand as values. */
    readonly methods: ReadonlySet<string> = new Set(),
  ) {}

  /** `target` is the type that the place of the expression asks for. */
  expression(node: SyntaxNode, target?: TypeRef): Expr {
    return lowerExpression(node, this, target);
  }

  statement(node: SyntaxNode): Stmt[] {
    const outer = this.declared;
    this.declared = [];
    const lowered = lowerStatement(node, this);
    const { declared } = this;
    this.declared = outer;
    return declared.length > 0 ? declared.concat(lowered) : lowered;
  }

  body(node: SyntaxNode): Stmt[] {
    return node.type === 'block' ? this.block(node.children) : this.statement(node);
  }

  /** A local function may be called above the place where it is written. */
  block(written: SyntaxNode[]): Stmt[] {
    const nodes = activeIn(written);
    const [first] = nodes;
    if (!first || !nodes.some(isLocalFunction)) return lowerStatements(nodes, this);
    const top = { ...build.site(first), end: first.start };
    const functions = lowerStatements(nodes.filter(isLocalFunction), this).map((stmt) => ({ ...stmt, ...top }));
    const others = nodes.filter((node) => !isLocalFunction(node));
    return [...functions, ...lowerStatements(others, this)];
  }

  /** Declares a variable before the statement in hand, and gives it a value here. */
  bind(name: SyntaxNode, type: TypeRef | undefined, value: Expr): Expr {
    const text = name.source.text.slice(name.start, name.end);
    this.declared.push(build.declare(name, build.variable(name, text, type, build.opaque(name))));
    return build.assign(name, build.name(name, text), build.cast(value, type, value));
  }
}
