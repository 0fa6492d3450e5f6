// Picks one timer out of a page of metrics.
import { type Dialogue, type Question, shortened, Stop } from './dialogue';
import { familiesOf, type Family, type Series } from './exposition';
import { type Measurement, totalOf } from './measurement';
import { histogramOf, summaryOf } from './metrics';
import { askUnit, unitIn } from './units';

const MOST_OPTIONS = 2000;

/** What speaks for a metric being a handler's timer, or against it. */
const CLUES: [RegExp, number][] = [
  [/listener|handler|handle_|process(ing|ed)?_|consume/, 4],
  [/kafka|record|messag|event/, 2],
  [/^(jvm|go|nodejs|python|process|hikaricp|tomcat|executor)_|_gc_|_active_|produce|template|fetch|commit/, -5],
];

const countOf = ({ buckets, count }: Series): number | undefined => buckets.get(Infinity) ?? count;
const unitOf = ({ name, unit }: Family): number | undefined => unitIn(unit) ?? unitIn(name);

function kindOf({ series }: Family): string {
  if (series.every((each) => countOf(each) === 0)) return 'empty';
  if (series.some(({ buckets }) => buckets.size > 0)) return 'histogram';
  return series.some(({ quantiles }) => quantiles.size > 0) ? 'summary' : 'mean only';
}

const scoreOf = (family: Family): number =>
  totalOf(CLUES.map(([pattern, score]) => (pattern.test(family.name) ? score : 0))) +
  (unitOf(family) || /duration|latency|time/.test(family.name) ? 8 : 0) -
  (kindOf(family) === 'empty' ? 20 : 0);

function chooseFamily(found: Family[], dialogue: Dialogue): Family {
  const families = found
    .filter(({ name }) => !name.endsWith('_bytes'))
    .map((family) => ({ family, score: scoreOf(family) }))
    .sort((a, b) => b.score - a.score)
    .map(({ family }) => family);
  const [first, second] = families;
  if (!first) throw new Stop('These metrics have no histogram or summary of times.');
  const options = families
    .slice(0, MOST_OPTIONS)
    .map((family): Question['options'][number] => [family.name, `${family.name} (${kindOf(family)})`]);
  const name = dialogue.ask('series', 'Which metric times a record?', options, second ? undefined : first.name);
  return families.find((family) => family.name === name) ?? first;
}

/** Each label set, and for histograms their sum, and the sum of those that share a label. */
function chooseSeries({ name, series }: Family, dialogue: Dialogue): Series[] {
  const used = series.filter((each) => countOf(each) !== 0).sort((a, b) => (countOf(b) ?? 0) - (countOf(a) ?? 0));
  if (used.length === 0) throw new Stop(`${name} has observed nothing yet.`);
  if (used.length === 1) return used;
  const sharing = new Map<string, Series[]>();
  for (const each of used) {
    for (const label of each.labels) (sharing.get(label) ?? sharing.set(label, []).get(label))?.push(each);
  }
  const isTelling = (label: string): boolean => sharing.get(label)?.length !== used.length;
  const canAdd = used.every(({ buckets }) => buckets.size > 0);
  const choices = new Map<string, Series[]>(canAdd ? [['all, added up', used]] : []);
  for (const [label, some] of canAdd ? sharing : []) {
    if (some.length > 1 && isTelling(label)) choices.set(`all with ${label}, added up`, some);
  }
  for (const each of used) choices.set(each.labels.filter(isTelling).join(', ') || 'no other label', [each]);
  const options = [...choices.keys()]
    .slice(0, MOST_OPTIONS)
    .map((key): Question['options'][number] => [key, shortened(key, 200)]);
  const prompt = canAdd ? 'Which labels?' : 'Which labels? Summaries cannot be added up.';
  return choices.get(dialogue.ask('labels', prompt, options)) ?? [];
}

export function readMetrics(text: string, dialogue: Dialogue): Measurement {
  const family = chooseFamily(familiesOf(text, dialogue), dialogue);
  const chosen = chooseSeries(family, dialogue);
  const unit = unitOf(family) ?? askUnit(dialogue, family.name);
  const [first] = chosen;
  return first?.buckets.size === 0 ? summaryOf(first, unit) : histogramOf(chosen, unit);
}
