import { JAVA_SETTINGS } from '../../catalog/settings/java';
import { siteKey } from '../../text/source';
import { baseName } from '../../workspace/paths';
import type { SettingFault, Wiring } from '../facts/setting-facts';
import { type BootContext, valueOf } from './boot-entries';
import { intendedBy } from './boot-keys';
import { convertedByBoot } from './boot-values';
import type { SettingEntry } from './files';
import { letters } from './guess';
import { valueFor } from './key-faults';
import type { Readers } from './readers';
import { remedyOf } from './value-faults';
import { existsIn } from './versions';

/** Boot's keys in an application whose consumers are all built by hand. */

type Placed = readonly (readonly [SettingEntry, BootContext])[];

/** Keys that change what a consumer does. Its address, group and deserializers are often repeated in code. */
const BEHAVIOUR =
  /^(max\.p|auto\.(offset|commit)|enable\.auto|session|heartbeat|fetch|isolation|partition|group\.(protocol|instance))/;

const MAX_LISTED = 3;

const hasUnreadListeners = (readers: Readers): boolean => readers.count('KafkaListener', undefined, ['.xml']) > 0;

/** Signs of a consumer that is not seen, or of code that hands Boot's properties on. */
function mayUseBoots(readers: Readers): boolean {
  const injectsBoots =
    readers.count('ConsumerFactory<', /\bConsumerFactory<[^(){};]*\s\w+\s*[,;)]/g) > 0 &&
    readers.count('ConsumerFactory<', /ConsumerFactory<[^(){};]*\s\w+\s*\(/g) === 0;
  return (
    injectsBoots ||
    readers.count('KafkaProperties', /springframework\.boot\.[\w.]*kafka\.[\w.]*(KafkaProperties|\*)/g) > 0 ||
    hasUnreadListeners(readers)
  );
}

const mayUseBootsContainer = (readers: Readers): boolean =>
  readers.count('KafkaProperties', /\bgetListener\(|KafkaProperties\.Listener\b/g) > 0 || hasUnreadListeners(readers);

const listed = (items: string[]): string =>
  items.slice(0, MAX_LISTED).join(', ') + (items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : '');

const relatedOf = (entries: readonly SettingEntry[], wirings: readonly Wiring[]): SettingFault['related'] => [
  ...entries.slice(1).map(({ keySite, name }) => ({ site: keySite, message: `${name} has no effect either` })),
  ...[...new Map(wirings.map(({ site }) => [siteKey(site), site])).values()]
    .slice(0, MAX_LISTED)
    .map((site) => ({ site, message: 'The settings are built here' })),
];

export function bypassedClientKeys(placed: Placed, wirings: readonly Wiring[]): SettingFault[] {
  const lost = placed.flatMap(([entry, { environment, versions, readers }]) => {
    const key = intendedBy(entry, versions)?.clientKey ?? entry.client?.name ?? '';
    const [spec, known] = [JAVA_SETTINGS.get(key), valueOf(entry, environment)];
    if (!spec || !known || !BEHAVIOUR.test(key) || !existsIn(spec, versions.clients)) return [];
    const text = String(known.value);
    const wanted = valueFor(
      spec,
      String((entry.boot && convertedByBoot(entry.boot, text)) ?? text),
      versions.clients,
    )?.trim();
    const inForce = wirings.map(({ settings }) => settings.get(key));
    const differs = inForce.every(({ value }) => value !== undefined && letters(value) !== letters(wanted ?? ''));
    return wanted && differs && !readers.readsSpringKey(entry.key) ? [{ entry, key, wanted, inForce }] : [];
  });
  const [first, wiring] = [lost[0], wirings[0]];
  const readers = placed[0]?.[1].readers;
  if (!first || !wiring || !readers || mayUseBoots(readers)) return [];
  const once = [...new Map(lost.map((each) => [each.key, each])).values()];
  const gaps = once.map(({ key, wanted, inForce }) => {
    const values = [...new Set(inForce.map(({ value }) => value))];
    return `${key} is ${values.join(' or ')} and not ${wanted}`;
  });
  const isOneMap = wirings.every(({ site }) => siteKey(site) === siteKey(wiring.site));
  const canAdd = isOneMap && once.length === lost.length && lost.every(({ inForce }) => !inForce[0]?.keySite);
  const file = baseName(wiring.site.source.path);
  return [
    {
      site: first.entry.keySite,
      cause: `The consumer's properties are built by hand in ${file} and take nothing from spring.kafka`,
      effect: listed(gaps),
      advice: 'Start them from KafkaProperties.buildConsumerProperties(), or set the value there.',
      related: relatedOf(
        lost.map(({ entry }) => entry),
        wirings,
      ),
      remedies() {
        const added = canAdd ? lost.map(({ key, wanted }) => wiring.add(key, wanted)) : [undefined];
        const title = `Set ${listed(lost.map(({ key }) => key))} in ${file}`;
        return remedyOf(title, added.every((each) => each !== undefined) ? added.flat() : undefined);
      },
    },
  ];
}

export function bypassedContainerKeys(placed: Placed, wirings: readonly Wiring[]): SettingFault[] {
  const lost = placed.flatMap(([entry, { environment, readers }]) => {
    const name = /^listener\.(ack-mode|type|concurrency)$/.exec(entry.boot?.name ?? '')?.[1];
    const wanted = name && letters(String(valueOf(entry, environment)?.value ?? ''));
    if (!name || !wanted) return [];
    const differs =
      name === 'concurrency'
        ? Number(wanted) > 1 && readers.count('oncurrency', /\bsetConcurrency\b|\bconcurrency\s*=\s*\S/g) === 0
        : wirings.every(({ container }) => container?.[name] !== undefined && letters(container[name]) !== wanted);
    const isSetPerListener = name === 'type' && readers.count('batch', /\bbatch\s*=\s*"/g) > 0;
    return differs && !isSetPerListener && !readers.readsSpringKey(entry.key) && !mayUseBootsContainer(readers)
      ? [entry]
      : [];
  });
  const [first] = lost;
  if (!first) return [];
  const names = [...new Set(lost.map(({ boot }) => boot?.name ?? ''))];
  return [
    {
      site: first.keySite,
      cause: 'Every listener has a container factory that is built by hand',
      effect: `${listed(names)} ${names.length > 1 ? 'have' : 'has'} no effect`,
      advice:
        "Pass the factory through Boot's ConcurrentKafkaListenerContainerFactoryConfigurer, or set the value on it.",
      related: relatedOf(lost, []),
    },
  ];
}
