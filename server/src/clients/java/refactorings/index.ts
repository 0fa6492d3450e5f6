import type { Remedy } from '../../consumer';
import type { Loop } from '../loop';

const REFACTORINGS: ((loop: Loop, deadlineMs: number | undefined) => Remedy | undefined)[] = [];

export const refactoringsOf = (loop: Loop, deadlineMs: number | undefined): Remedy[] =>
  REFACTORINGS.flatMap((refactoring) => refactoring(loop, deadlineMs) ?? []);
