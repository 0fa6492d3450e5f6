import { setImmediate, setTimeout } from 'node:timers/promises';
import {
  type CancellationToken,
  type Connection,
  LSPErrorCodes,
  ResponseError,
  type WorkDoneProgressReporter,
} from 'vscode-languageserver';
import type { Pause } from '../service/service';

/** How long the analysis runs before it lets messages in. One file's consumers are never interrupted. */
const SLICE_MS = 5;

/** A message takes a few turns of the event loop to reach its handler, and a keystroke sends several. */
const TURNS = 16;

const NOTICEABLE_MS = 50;
const LULL_MS = 250;
const PROGRESS_AFTER_MS = 500;

/** Lets the messages that are waiting be answered. */
export async function giveWay(): Promise<void> {
  for (let turn = 0; turn < TURNS; turn++) await setImmediate();
}

/**
 * Gives way whenever it has not for a while. Where `edits` grew during a long stretch of work, the user is typing
 * faster than it can follow, so it waits for a lull.
 */
export function slices(edits = (): number => 0): () => Promise<void> {
  let since = performance.now();
  return async () => {
    const took = performance.now() - since;
    if (took < SLICE_MS) return;
    let seen = edits();
    await giveWay();
    while (took > NOTICEABLE_MS && seen !== edits()) {
      seen = edits();
      await setTimeout(LULL_MS);
    }
    since = performance.now();
  };
}

/** Runs an analysis in slices, and shows its progress if it is the first or takes long. */
export async function paced<T>(
  connection: Connection,
  { isFirst, edits }: { isFirst: () => boolean; edits: () => number },
  work: (pause: Pause) => Promise<T>,
): Promise<T> {
  const [start, slice] = [performance.now(), slices(edits)];
  let bar: Promise<WorkDoneProgressReporter | undefined> | undefined;
  let shown = 0;
  const begin = async (): Promise<WorkDoneProgressReporter> => {
    const reporter = await connection.window.createWorkDoneProgress();
    reporter.begin('Pollwise: checking Kafka consumers', 0);
    return reporter;
  };
  try {
    return await work((share) => {
      // Until a file with a consumer is found, there may be no Kafka here at all.
      if ((share !== undefined && isFirst()) || performance.now() - start > PROGRESS_AFTER_MS)
        bar ??= begin().catch(() => undefined);
      const percentage = Math.floor((share ?? 0) * 100);
      if (percentage > shown) void bar?.then((reporter) => reporter?.report(percentage));
      shown = Math.max(shown, percentage);
      return slice();
    });
  } finally {
    void bar?.then((reporter) => reporter?.done());
  }
}

/** Fails a request as soon as the editor cancels it. The analysis that it waited for goes on. */
export async function unlessCancelled<T>(token: CancellationToken | undefined, wait: () => Promise<T>): Promise<T> {
  if (!token) return wait();
  const cancelled = (): Error => new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
  if (token.isCancellationRequested) throw cancelled();
  return new Promise((resolve, reject) => {
    const listener = token.onCancellationRequested(() => reject(cancelled()));
    void wait()
      .then(resolve, reject)
      .finally(() => listener.dispose());
  });
}
