const MAX_LENGTH = 300;
/** An echo may be cut short, so this many characters of a secret count as the secret. */
const TELLING_LENGTH = 6;

/** A server's text as one short line. */
export const printable = (text: string): string =>
  text
    .slice(0, MAX_LENGTH)
    .replace(/[\p{C}\s]+/gu, ' ')
    .trim();

function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(bytes.toString()),
    ...(['latin1', 'base64', 'hex'] as const).map((encoding) => bytes.toString(encoding)),
  ];
}

function overlaps(text: string, secret: string): boolean {
  const length = Math.min(secret.length, TELLING_LENGTH);
  for (let at = 0; at + length <= secret.length; at++) {
    if (text.includes(secret.slice(at, at + length))) return true;
  }
  return false;
}

/**
 * What a server said, as a sentence to append, or nothing where it repeats a secret. Blanking the secret would not do:
 * the words round the gap can give it away.
 */
export function itSaid(text: string | null | undefined, secrets: string[]): string {
  const said = (text ?? '').slice(0, MAX_LENGTH);
  const shown = printable(said);
  const spellings = secrets.filter(Boolean).flatMap(spellingsOf);
  if (!shown || spellings.some((secret) => overlaps(said, secret) || overlaps(shown, secret))) return '';
  return ` It said: "${shown}".`;
}
