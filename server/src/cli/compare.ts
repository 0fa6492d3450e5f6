// `pollwise compare`: a start-up log beside the settings that were worked out.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { Service } from '../service/service';
import { compareLog, MAX_LOG_CHARACTERS } from '../service/startup-log';
import { messageOf } from '../text/errors';
import { type CheckOptions, refuseBadEnvironment } from './check';
import { projectsOf } from './projects';
import { ExitStatus, refusal } from './status';
import { printableLines } from './terminal';

export type CompareOptions = Pick<CheckOptions, 'profile' | 'environment'>;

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
  { profile: profiles, environment }: CompareOptions,
  grammarFolder: string,
): Promise<number> {
  const text = await read(log);
  const services = projectsOf(paths).map(
    ({ root, host }) => new Service({ root, host, grammarFolder, profiles, environment }),
  );
  refuseBadEnvironment(services);
  for (const service of services) await service.report();
  const { lines, outcome } = compareLog(
    text,
    services.flatMap((service) => service.consumersAnew()),
  );
  if (outcome === 'unreadable') throw refusal(lines.join(' '));
  process.stdout.write(`${printableLines(lines.join('\n'))}\n`);
  return outcome === 'same' ? ExitStatus.clean : ExitStatus.findings;
}
