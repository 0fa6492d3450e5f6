import { eastAsianWidth } from 'get-east-asian-width';

/** In terminal cells. */
export function width(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let cells = 0;
  for (const character of text.replace(/[\p{Mn}\p{Me}\p{Cf}]/gu, ''))
    cells += eastAsianWidth(character.codePointAt(0) ?? 0);
  return cells;
}
