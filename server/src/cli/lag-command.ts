// The entry of a bundle of its own, so that `lag` never parses the analysis, nor `check` the Kafka client.
import { Monitor } from '../lag/monitor';
import { lagJson } from './lag/json';
import { type LagOptions, readOptions } from './lag/options';
import { faultText, type Reading } from './lag/reading';
import { lagText } from './lag/text';
import { verdictOf } from './lag/verdict';
import { watch } from './lag/watch';
import { refusal } from './status';
import { printable, wantsColour, warn } from './terminal';

export async function lag(options: LagOptions): Promise<number> {
  const { connection, groups, intervalMs, maxLag, warnings } = await readOptions(options);
  warnings.forEach(warn);
  const isJson = options.format === 'json';
  const hasPast = !!options.watch || options.prometheus !== undefined;
  const style = { coloured: wantsColour(process.stdout, process.env), detailed: !!groups, watching: hasPast };
  const format = (reading: Reading): string => (isJson ? lagJson(reading) : lagText(reading, style));
  if (options.watch) return watch(connection, { groups, intervalMs, isJson, format });

  const monitor = new Monitor(connection, { groups });
  try {
    const view = await monitor.refresh();
    if (view.fault) throw refusal(faultText(view.fault));
    const reading: Reading = { view, group: (groupId) => monitor.group(groupId) };
    process.stdout.write(format(reading));
    const { status, remarks } = verdictOf(reading, { maxLag, named: !!groups });
    process.stderr.write(remarks.map((remark) => `${printable(remark)}\n`).join(''));
    return status;
  } finally {
    monitor.close();
  }
}
