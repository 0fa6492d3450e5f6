import type { Expr, Stmt, TypeDecl } from '../../program/form';
import type { Site } from '../../text/source';
import { type Lowering, lowerStatements } from '../lowering';
import type { SyntaxNode } from '../node';
import { lowerExpression } from './lower-expressions';
import { lowerStatement } from './lower-statements';
import type { WrittenAnnotation } from './parse';

/** What `return@label` does in a lambda that has been put in line. */
export type Leaving = (at: Site, value: Expr | undefined) => Stmt[];

interface Place {
  enclosing?: TypeDecl;
  /** `this` may be something other than the enclosing object. */
  mayHaveReceiver?: boolean;
  labels?: ReadonlyMap<string, Leaving>;
}

/** Lowers the code at one place in a file. */
export class KotlinLowering implements Lowering {
  constructor(
    readonly annotations: readonly WrittenAnnotation[],
    readonly place: Place = {},
  ) {}

  with(change: Place): KotlinLowering {
    return new KotlinLowering(this.annotations, { ...this.place, ...change });
  }

  inside(enclosing: TypeDecl): KotlinLowering {
    return new KotlinLowering(this.annotations, { enclosing });
  }

  labelled(label: string, leaving: Leaving): KotlinLowering {
    return this.with({ labels: new Map(this.place.labels).set(label, leaving) });
  }

  expression(node: SyntaxNode): Expr {
    return lowerExpression(node, this);
  }

  statement(node: SyntaxNode): Stmt[] {
    return lowerStatement(node, this);
  }

  body(node: SyntaxNode | undefined): Stmt[] {
    return lowerStatements(statementsIn(node), this);
  }
}

/** The statements of a block or a lambda, or a lone one that stands for a block. */
export function statementsIn(node: SyntaxNode | undefined): SyntaxNode[] {
  if (node?.type === 'block') return node.children;
  if (node?.type === 'lambda_literal') return node.children.filter(({ type }) => type !== 'lambda_parameters');
  return node ? [node] : [];
}
