// The `pollwise.prometheus` setting, which people also write by hand.
import * as v from 'valibot';
import { type PrometheusSettings, urlProblem } from '../../../server/src/prometheus/settings';
import { isLabelName } from '../../../server/src/text/promql';
import { type Entry, entriesOf, object, type Scope, text } from '../clusters/entries';

export type ServerEntry = Entry<PrometheusSettings>;

const label = v.pipe(v.string(), v.check(isLabelName, 'is not the name of a label'));

const schema = object({
  name: text,
  url: text,
  auth: v.optional(v.picklist(['bearer', 'basic'], 'must be bearer or basic')),
  username: v.optional(text),
  trustStore: v.optional(text),
  exporterLabels: v.optional(v.record(label, text, 'must be an object')),
});

function problemOf({ url, auth, username }: PrometheusSettings): string | undefined {
  if ((auth === 'basic') !== (username !== undefined)) return '"username" and "auth": "basic" need each other.';
  return urlProblem(url, auth !== undefined);
}

export const readServers = (values: Record<Scope, unknown>): ServerEntry[] =>
  entriesOf<PrometheusSettings>(values, { setting: 'pollwise.prometheus', unnamed: 'Unnamed', schema }).map((entry) => {
    const problem = entry.settings && problemOf(entry.settings);
    return problem ? { ...entry, settings: undefined, problem: `In pollwise.prometheus: ${problem}` } : entry;
  });
