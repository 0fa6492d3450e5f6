import type { Expr } from './form';
import { nodesIn } from './walk';

/** Whether a test asks which of two things is greater, as one of a count or a deadline does. */
export const comparesOrder = (test: Expr): boolean =>
  nodesIn([test]).some((node) => node.kind === 'operator' && /^[<>]=?$/.test(node.operator));
