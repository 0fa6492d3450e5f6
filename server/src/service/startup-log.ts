import { plural } from '../budget/format';
import { JAVA_SETTINGS } from '../catalog/settings/java';
import type { Consumer } from '../clients/consumer';
import type { InForce } from '../clients/facts/setting-facts';
import { readStartupLog } from '../config/startup-log';
import { variantsInWords } from '../config/variants';
import { handlerOf, originOf, placeOf } from './describe';

/** Sets a start-up log beside the settings that were worked out. */

export interface LogComparison {
  /** Plain text. */
  lines: string[];
  outcome: 'same' | 'different' | 'unreadable';
}

export const MAX_LOG_CHARACTERS = 20_000_000;

const JVM_CLIENTS = ['java', 'spring-kafka', 'spring-cloud-stream', 'quarkus'];

/** Free text is left out: it holds addresses, names that differ by instance, and secrets. */
const COMPARED = [...JAVA_SETTINGS.values()]
  .filter(({ name, type }) => !/^(ssl|sasl|metrics?|security)\./.test(name) && type !== 'password')
  .filter(
    ({ name, type, values }) =>
      ['short', 'int', 'long', 'boolean'].includes(type) ||
      values !== undefined ||
      name === 'partition.assignment.strategy',
  )
  .map(({ name }) => name);

/** The log writes a list as `[class a.B, class a.C]`. */
const plain = (value: string): string => value.replace(/^\[|\]$|\bclass |\s|\b([a-z]\w*\.)+(?=[A-Z])/g, '');

function differenceOf(logged: string, setting: InForce): string[] {
  const { name, value, defaultOf, spec } = setting;
  const isUnset = value === undefined && defaultOf !== undefined;
  // A setting that the project's version lacks says only that the versions differ.
  if (!spec || plain(logged).toLowerCase() === plain(value ?? (isUnset ? 'null' : '?')).toLowerCase()) return [];
  const ours = value === undefined && !isUnset ? 'could not resolve it' : `has ${plain(value ?? 'null')}`;
  return [`  ${name} = ${plain(logged)}, but Pollwise ${ours} (${originOf(setting)})`];
}

function compareOne(
  logged: Map<string, string>,
  consumers: readonly Consumer[],
): { lines: string[]; differs: boolean } {
  const group = logged.get('group.id') ?? 'null';
  const named = consumers.filter((each) => each.group.value === group);
  const meant =
    named.length > 0
      ? named
      : consumers.length === 1
        ? consumers
        : consumers.filter((each) => each.group.value === undefined);
  const names = COMPARED.filter((name) => logged.has(name));
  const [closest] = meant
    .map((consumer) => {
      const settings = consumer.settings();
      const ofGroup =
        named.length > 0
          ? []
          : [`  group.id = ${group}, but Pollwise has ${consumer.group.value ?? 'none'} (${originOf(consumer.group)})`];
      return {
        consumer,
        lines: [...ofGroup, ...names.flatMap((name) => differenceOf(logged.get(name) ?? '', settings.get(name)))],
      };
    })
    .sort((a, b) => a.lines.length - b.lines.length);
  if (!closest) return { lines: [`Group ${group}: no consumer here has this group.`], differs: true };
  const { consumer, lines } = closest;
  const variant = consumer.profile === undefined ? '' : ` in ${variantsInWords([consumer.profile])}`;
  const verdict = lines.length > 0 ? plural(lines.length, 'difference') : `${plural(names.length, 'setting')} agree`;
  return {
    lines: [
      `Group ${group}, beside ${handlerOf(consumer).name} (${placeOf(consumer.site)})${variant}: ${verdict}.`,
      ...lines,
    ],
    differs: lines.length > 0,
  };
}

export function compareLog(text: string, all: readonly Consumer[]): LogComparison {
  const unreadable = (why: string): LogComparison => ({ lines: [why], outcome: 'unreadable' });
  if (text.length > MAX_LOG_CHARACTERS) return unreadable('The log is longer than the limit of 20 million characters.');
  const logged = readStartupLog(text);
  if (logged.length === 0)
    return unreadable(
      'The text has no settings under "ConsumerConfig values:", which kafka-clients logs at the level INFO.',
    );
  const consumers = all.filter(({ client }) => JVM_CLIENTS.includes(client));
  // Each thread of a listener logs the same settings again.
  const distinct = new Map(
    logged.map((each) => [['group.id', ...COMPARED].map((name) => each.get(name)).join(), each]),
  );
  const results = [...distinct.values()].map((each) => compareOne(each, consumers));
  return {
    lines: results.flatMap(({ lines }) => lines),
    outcome: results.some(({ differs }) => differs) ? 'different' : 'same',
  };
}
