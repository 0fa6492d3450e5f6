// `pollwise compare`: a start-up log beside the settings that were worked out.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { compareLog, MAX_LOG_CHARACTERS } from '../service/startup-log';
import { messageOf } from '../text/errors';
import { projectsOf } from './projects';
import { openServices, type VariantOptions } from './services';
import { ExitStatus, refusal } from './status';
import { printableLines } from './terminal';

/** One byte past the limit is enough to refuse it. */
async function read(log: string): Promise<string> {
  const stream = createReadStream(log, { fd: log === '-' ? 0 : undefined, end: MAX_LOG_CHARACTERS });
  const bytes = await buffer(stream).catch((error: unknown) => {
    throw refusal(`cannot read "${log}": ${messageOf(error)}`);
  });
  if (bytes.length > MAX_LOG_CHARACTERS) throw refusal('the log is larger than the limit of 20 MB');
  return legacyHookDecode(bytes);
}

export async function runCompare(
  log: string,
  paths: string[],
  options: VariantOptions,
  grammarFolder: string,
): Promise<number> {
  const text = await read(log);
  const services = openServices(projectsOf(paths), options, { grammarFolder }).map(({ service }) => service);
  for (const service of services) await service.report();
  const { lines, outcome } = compareLog(
    text,
    services.flatMap((service) => service.consumersAnew()),
  );
  if (outcome === 'unreadable') throw refusal(lines.join(' '));
  process.stdout.write(`${printableLines(lines.join('\n'))}\n`);
  return outcome === 'same' ? ExitStatus.clean : ExitStatus.findings;
}
