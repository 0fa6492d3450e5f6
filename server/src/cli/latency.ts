// Measures each handler's P99 and saves them all, or none.
import { batchMs, type Verdict, verdictOf } from '../budget/budget';
import { formatMs, plural } from '../budget/format';
import type { FetchedLatency, Metered } from '../budget/metered';
import type { Plan } from '../budget/plan';
import { faultOf } from '../lag/failure';
import { Prometheus } from '../prometheus/client';
import { fetchLatency, whyUnmeasurable } from '../prometheus/latency';
import { withMeasured } from '../service/measured';
import type { ConsumerReport } from '../service/report';
import { parseLatency } from '../text/duration';
import { groupBy } from '../text/group';
import { parseWindow, WINDOW_ADVICE } from '../text/promql';
import { faultText } from './lag/reading';
import { type MeteredOptions, type MeteredProject, meteredProjects } from './metered';
import { prometheusOf, type PrometheusOptions } from './prometheus';
import { ExitStatus, refusal } from './status';
import { printable, printableLines, shownPath, warn } from './terminal';
import { type Change, writeAll } from './write';

export interface LatencyOptions extends MeteredOptions, PrometheusOptions {
  window?: string;
  timeout: string;
  dryRun?: true;
  format: 'text' | 'json';
}

interface Figure extends FetchedLatency {
  consumer: ConsumerReport;
  metered: Metered;
  entry: NonNullable<Metered['entry']>;
}

const NO_ENTRY = 'It has neither a group nor a name of its own, under which to save a P99.';
const UNCHANGED = 'pollwise.yaml is left as it was.';
const VERDICTS: Record<Verdict, string> = { ok: 'Safe', tight: 'Tight', violated: 'Evicted' };

async function measure(
  prometheus: Prometheus,
  { consumers }: MeteredProject,
  options: LatencyOptions,
): Promise<Figure[]> {
  const [figures, failures]: [Figure[], string[]] = [[], []];
  for (const consumer of consumers) {
    const metered = consumer.plan().metered();
    const { name, entry } = metered;
    const obstacle = whyUnmeasurable(metered);
    if (obstacle || !entry) {
      if (options.group) failures.push(`${name}: ${obstacle ?? NO_ENTRY}`);
      else warn(`${name} is not measured. ${obstacle ?? NO_ENTRY}`);
      continue;
    }
    try {
      figures.push({
        ...(await fetchLatency(prometheus, metered, options.window ?? metered.window)),
        consumer,
        metered,
        entry,
      });
    } catch (error) {
      const fault = faultOf(error);
      // The next query would fare no better.
      if (fault.step !== 'settings') throw refusal(`${faultText(fault)}\n${UNCHANGED}`);
      failures.push(`${name}: ${faultText(fault)}`);
    }
  }
  if (failures.length > 0) throw refusal([...new Set(failures), UNCHANGED].join('\n'));
  return figures;
}

function changeOf({ service }: MeteredProject, figures: Figure[]): Change {
  const { source, exists } = service.settingsFile();
  // Consumers that have one handler have one entry, which must hold for the slowest.
  const slowest = [...groupBy(figures, ({ entry }) => JSON.stringify(entry)).values()].map((same) =>
    same.reduce((a, b) => (b.p99Ms > a.p99Ms ? b : a)),
  );
  const after = withMeasured(
    source,
    slowest.map((figure) => [figure.entry, figure]),
  );
  if (after === undefined)
    throw refusal(`${shownPath(source.path)} is laid out in a way that Pollwise cannot add to.\n${UNCHANGED}`);
  return { path: source.path, before: exists ? source.text : undefined, after };
}

/** Each figure, with the plan that `check` will judge once it is saved. */
async function judged({ service }: MeteredProject, figures: Figure[], { path, after }: Change): Promise<Row[]> {
  const before = (await service.report()).consumers;
  service.setText(path, after);
  const { consumers } = await service.report();
  return figures.map((figure) => {
    const same = consumers.length === before.length ? consumers[before.indexOf(figure.consumer)] : undefined;
    return rowOf(figure, (same ?? figure.consumer).plan().plan);
  });
}

interface Row extends Omit<FetchedLatency, 'histogram'> {
  name: string;
  groupId: string | null;
  verdict: Verdict | null;
  /** The sum that gives the verdict. */
  sum: string | null;
}

function rowOf(
  { metered: { name, groupId }, p99Ms, date, window, source, remarks }: Figure,
  plan: Omit<Plan, 'id'>,
): Row {
  const { records, deadlineMs } = plan;
  const perRecordMs = Math.max(p99Ms, plan.perRecordMs ?? 0);
  const budget = records !== null && deadlineMs !== null ? { ...plan, records, deadlineMs, perRecordMs } : undefined;
  const longer = `A comment or another entry gives ${formatMs(perRecordMs)}, and the longer time is the one judged.`;
  return {
    ...{ name, groupId, p99Ms, date, window, source },
    verdict: budget ? verdictOf(budget) : null,
    sum: budget
      ? `${plural(budget.records, 'record')} × ${formatMs(perRecordMs)} = ${formatMs(batchMs(budget))}, against ${formatMs(budget.deadlineMs)}`
      : null,
    remarks: perRecordMs > p99Ms ? [...remarks, longer] : remarks,
  };
}

const linesOf = ({ name, p99Ms, window, source, verdict, sum, remarks }: Row): string[] => [
  `${name}: P99 ${formatMs(p99Ms)} over ${window} (${source})`,
  ...[...remarks, ...(verdict && sum ? [`${VERDICTS[verdict]}: ${sum}.`] : [])].map((line) => `  ${line}`),
];

export async function runLatency(paths: string[], options: LatencyOptions, grammarFolder: string): Promise<number> {
  if (options.window !== undefined && parseWindow(options.window) === undefined)
    throw refusal(`--window "${options.window}": ${WINDOW_ADVICE}`);
  const limitMs = parseLatency(options.timeout);
  if (limitMs === undefined || limitMs > 3_600_000)
    throw refusal(`--timeout takes a time of up to an hour, such as 30s, not "${options.timeout}"`);
  const prometheus = new Prometheus(prometheusOf(options), Math.ceil(limitMs));
  const [changes, rows]: [Change[], Row[]] = [[], []];
  for (const project of await meteredProjects(paths, options, grammarFolder)) {
    const figures = await measure(prometheus, project, options);
    if (figures.length === 0) continue;
    const change = changeOf(project, figures);
    changes.push(change);
    rows.push(...(await judged(project, figures, change)));
  }
  if (rows.length === 0) throw refusal('no consumer here can be measured');

  const due = options.dryRun ? [] : changes.filter(({ before, after }) => before !== after);
  const failure = writeAll(due);
  if (failure) throw refusal(`${shownPath(failure.path)} is left as it was: ${failure.reason}`);
  const written = due.map(({ path }) => shownPath(path));
  const outcome = written.length > 0 ? `Saved in ${written.join(', ')}.` : 'Nothing was written.';
  const text =
    options.format === 'json'
      ? printableLines(JSON.stringify({ handlers: rows, written }, null, 2))
      : [...rows.flatMap(linesOf), outcome].map(printable).join('\n');
  process.stdout.write(`${text}\n`);
  return ExitStatus.clean;
}
