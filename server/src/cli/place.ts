import type { Site } from '../text/source';
import { shownPath } from './terminal';

/** A site as every format gives it: relative to the working folder, and counting from 1. */
interface Place {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export function placeOf({ source, start, end }: Site): Place {
  const from = source.position(start);
  const to = source.position(end);
  return {
    file: shownPath(source.path),
    line: from.line + 1,
    column: from.character + 1,
    endLine: to.line + 1,
    endColumn: to.character + 1,
  };
}
