import type { Rule } from '../rule';
import { ackModeMismatch } from './ack-mode-mismatch';
import { autoCommitLoss } from './auto-commit-loss';
import { commitBeforeProcessing } from './commit-before-processing';
import { commitOffByOne } from './commit-off-by-one';
import { neverCommitted } from './never-committed';
import { outOfOrderCommit } from './out-of-order-commit';
import { uncheckedAsyncCommit } from './unchecked-async-commit';

export const commitRules: readonly Rule[] = [
  autoCommitLoss,
  commitBeforeProcessing,
  outOfOrderCommit,
  commitOffByOne,
  neverCommitted,
  uncheckedAsyncCommit,
  ackModeMismatch,
];
