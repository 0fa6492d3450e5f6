import { Monitor } from '../../lag/monitor';
import type { Origin } from '../../lag/protocol';
import type { ClusterView } from '../../lag/view';
import { ExitStatus, refusal } from '../status';
import { faultText, type Reading } from './reading';
import { redrawn } from './screen';

interface Watching {
  groups: string[] | undefined;
  intervalMs: number;
  isJson: boolean;
  format: (reading: Reading) => string;
}

/** Ends when the reader has gone, or where the cluster was never reached or trying again could not help. */
export function watch(connection: Origin, { groups, intervalMs, isJson, format }: Watching): Promise<number> {
  const { stdout } = process;
  let isFirst = true;

  function show(text: string): void {
    if (!isJson && stdout.isTTY && stdout.rows > 0 && process.env.TERM !== 'dumb') {
      // What was on the screen is scrolled away, not erased.
      stdout.write((isFirst ? '\n'.repeat(stdout.rows) : '') + redrawn(text, stdout));
    } else {
      stdout.write(isFirst || isJson ? text : `\n${text}`);
    }
    isFirst = false;
  }

  return new Promise((resolve, reject) => {
    function onRefreshed(view: ClusterView): void {
      if (view.fault && (view.at === null || view.retryAt === undefined)) {
        monitor.close();
        reject(refusal(faultText(view.fault)));
      } else if (view.at !== null && !stdout.writableNeedDrain) {
        show(format({ view, group: (groupId) => monitor.group(groupId) }));
      }
    }

    const monitor = new Monitor(connection, { groups, onRefreshed });
    stdout.once('error', () => {
      monitor.close();
      resolve(ExitStatus.clean);
    });
    monitor.configure({ intervalMs, pinned: [], threshold: Infinity, deadlinesMs: [] });
  });
}
