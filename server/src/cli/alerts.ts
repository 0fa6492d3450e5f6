import { alertRules } from '../prometheus/alerts';
import { timersOf } from '../prometheus/timers';
import { type MeteredOptions, meteredProjects } from './metered';
import { ExitStatus, refusal } from './status';
import { warn } from './terminal';

export async function runAlerts(paths: string[], options: MeteredOptions, grammarFolder: string): Promise<number> {
  const projects = await meteredProjects(paths, options, grammarFolder);
  const all = projects
    .flatMap(({ consumers }) => consumers)
    .map((consumer) => consumer.plan())
    .map(({ plan, metered }) => ({ plan, metered: metered() }));
  for (const { metered, plan } of all) {
    const { name, groupId, query } = metered;
    if (!groupId) warn(`${name} gets no rules: its group is not known`);
    else if (plan.deadlineMs === null)
      warn(`${name} gets rules only for lag and dead letters: it has no known deadline`);
    else if (query === null && timersOf(metered).length === 0)
      warn(`${name} gets no latency rule: save a query for it under prometheus.queries in pollwise.yaml`);
  }
  if (!all.some(({ metered }) => metered.groupId)) throw refusal('no consumer here has a group that is known');
  process.stdout.write(alertRules(all));
  return ExitStatus.clean;
}
