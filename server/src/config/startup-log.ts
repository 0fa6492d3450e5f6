/** What kafka-clients logs of a consumer's settings when it makes one. */

const HEADER = /ConsumerConfig values:/;
const COLOUR = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, 'g');
/** A collector may put its own words before each line, or join the lines into one. */
const KEY = /(?:^|\s)([a-z][a-z\d]*(?:\.[a-z\d]+)+) =(?= |$)/;

function settingsAfterHeader(text: string): Map<string, string> {
  const settings = new Map<string, string>();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, ...parts] = line.split(KEY);
    if (parts.length === 0 && index > 0 && (settings.size > 0 || line.trim() !== '')) break;
    for (let at = 0; at < parts.length; at += 2) settings.set(parts[at] ?? '', parts[at + 1]?.trim() ?? '');
  }
  return settings;
}

/** One map for each consumer that the log shows being made. A JSON log's escaped line breaks count as such. */
export const readStartupLog = (text: string): Map<string, string>[] =>
  text
    .replace(COLOUR, '')
    .replace(/(?:\\r)?\\n(?:\\t)?/g, '\n')
    .split(HEADER)
    .slice(1)
    .map(settingsAfterHeader)
    .filter((settings) => settings.size > 0);
