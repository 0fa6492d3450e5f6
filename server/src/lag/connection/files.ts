import { readFile, stat } from 'node:fs/promises';
import { Failure } from '../failure';

const LIMIT_MB = 2;
const PROBLEMS: Record<string, string> = {
  ENOENT: 'does not exist',
  EACCES: 'may not be read',
  EPERM: 'may not be read',
};

/** `what` begins a sentence: "The trust store". */
export async function readSmallFile(what: string, path: string): Promise<Buffer> {
  const refuse = (problem: string): never => {
    throw new Failure({ step: 'settings', message: `${what} ${path} ${problem}.`, remedy: 'Check the path.' });
  };
  const unreadable = (error: unknown): never =>
    refuse(PROBLEMS[(error as NodeJS.ErrnoException).code ?? ''] ?? 'cannot be read');
  const stats = await stat(path).catch(unreadable);
  // A pipe is how a shell hands over secrets without a file: `--command-config <(…)`.
  if (!stats.isFile() && !stats.isFIFO()) refuse('is not a file');
  if (stats.size > LIMIT_MB * 2 ** 20) refuse(`is larger than the limit of ${LIMIT_MB} MB`);
  return readFile(path).catch(unreadable);
}
