import { stripVTControlCharacters } from 'node:util';
import { counted } from '../../lag/words';
import { width } from '../width';

const HOME_AND_CLEAR = '\x1b[H\x1b[J';

/** What replaces a terminal's contents with `text`, cut so that the top, where the worst is, does not scroll away. */
export function redrawn(text: string, { columns, rows }: { columns: number; rows: number }): string {
  const lines = text.trimEnd().split('\n');
  // The cursor rests on the last row.
  let free = rows - 1;
  const overflow = lines.findIndex((line, index) => {
    free -= Math.max(1, Math.ceil(width(stripVTControlCharacters(line)) / columns));
    return free < (index === lines.length - 1 ? 0 : 1);
  });
  const shown =
    overflow < 0 ? lines : [...lines.slice(0, overflow), `… ${counted(lines.length - overflow, 'more line')}`];
  return `${HOME_AND_CLEAR}${shown.join('\n')}\n`;
}
