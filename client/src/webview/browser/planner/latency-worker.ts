// Reads measured latency off the page's thread.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { Answers } from '../../../../../server/src/budget/latency/dialogue';
import { read, type Reading } from '../../../../../server/src/budget/latency/read';

export interface Request {
  source: Blob | string;
  answers: Answers;
}

async function answer({ source, answers }: Request): Promise<Reading> {
  if (typeof source === 'string') return read(source, answers);
  const bytes = await source.arrayBuffer().catch(() => undefined);
  if (!bytes) return { questions: [], problem: 'It could not be read. If the file has changed, open it again.' };
  return read(legacyHookDecode(new Uint8Array(bytes)), answers);
}

addEventListener('message', ({ data }: MessageEvent<Request>) => {
  answer(data).then((reading) => postMessage(reading), reportError);
});
