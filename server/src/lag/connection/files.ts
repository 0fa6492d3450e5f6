import { createReadStream } from 'node:fs';
import { Failure, unusable } from '../failure';

const LIMIT_MB = 2;
const LIMIT_BYTES = LIMIT_MB * 2 ** 20;
const PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist',
  EISDIR: 'is not a file',
  EACCES: 'may not be read',
  EPERM: 'may not be read',
};

/** `what` begins a sentence: "The trust store". A pipe will do, as in `--command-config <(…)`. */
export async function readSmallFile(what: string, path: string): Promise<Buffer> {
  const refusal = (problem: string): Failure => unusable(`${what} ${path} ${problem}.`, 'Check the path.');
  let bytes: Buffer;
  try {
    bytes = Buffer.concat((await createReadStream(path, { end: LIMIT_BYTES }).toArray()) as Buffer[]);
  } catch (error) {
    throw refusal(PROBLEMS[(error as NodeJS.ErrnoException).code ?? ''] ?? 'cannot be read');
  }
  if (bytes.length > LIMIT_BYTES) throw refusal(`is larger than the limit of ${LIMIT_MB} MB`);
  return bytes;
}
