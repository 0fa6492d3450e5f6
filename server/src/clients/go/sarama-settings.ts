import { copyOf, entriesOf, mapOf, open, setEntry } from '../../program/builtins/maps';
import { declaredLibrary } from '../../program/interpreter/run';
import { definite } from '../../program/marks';
import { force, isNull, type MapValue, unknown, type Value } from '../../program/values';
import { replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import { NO_EFFECT } from '../config/key-faults';
import type { Configuration, SettingFault } from '../facts/setting-facts';
import type { PollLoop } from '../loops/poll-loop';
import { remedyOf } from '../remedy';
import { entryOf } from '../settings';
import { balancersIn, eagerAmong, isCooperative } from './balancers';
import { keySiteOf } from './typed-settings';

/** What Sarama makes of its `Config`. */

const [IBM, SHOPIFY] = ['github.com/IBM/sarama', 'github.com/Shopify/sarama'];
/** The first wins, where both are set. */
const STRATEGIES = ['Strategy', 'GroupStrategies'].map((name) => `Consumer.Group.Rebalance.${name}`);
const [OLD_INTERVAL, INTERVAL] = ['Consumer.Offsets.CommitInterval', 'Consumer.Offsets.AutoCommit.Interval'];

/** Its nested settings under dotted names. */
export function flattened({ run, call }: PollLoop, given: Value | undefined): MapValue {
  const root = definite(given ?? unknown());
  if (isNull(root)) return mapOf(run, call);
  if (root.kind !== 'map') return copyOf(run, unknown(), call);
  const flat = mapOf(run, root.site);
  const add = (struct: MapValue, prefix: string): void => {
    for (const [key, value] of entriesOf(struct)) {
      const known = force(value);
      if (known.kind === 'map' && prefix.length < 40) add(known, `${prefix}${key}.`);
      else setEntry(run, flat, prefix + key, known, struct.entries.get(key)?.writings);
    }
  };
  add(root, '');
  if (root.openedAt) open(run, flat, root.openedAt);
  return flat;
}

/** Shopify's releases ended at 1.38. */
const versionOf = ({ run, call }: PollLoop): string | undefined =>
  call.source.text.includes(IBM)
    ? declaredLibrary(run.application, IBM)?.version
    : (declaredLibrary(run.application, SHOPIFY)?.version ?? '1.38.0');

const strategyKeyOf = (config: MapValue): string => STRATEGIES.find((key) => entryOf(config, key)) ?? '';

/** Whether `Consume` may go on through rebalances. */
export function mayCooperate(loop: PollLoop, config: MapValue): boolean {
  const given = entryOf(config, strategyKeyOf(config));
  return given !== undefined && atLeast(versionOf(loop), '1.61.0') && balancersIn(given)?.some(isCooperative) !== false;
}

/** Cooperative rebalancing needs the protocol of Kafka 2.4. */
function speaksCooperative(loop: PollLoop, config: MapValue): boolean {
  const given = entryOf(config, 'Version');
  if (!given) return !config.openedAt && atLeast(versionOf(loop), '1.62.0');
  const known = force(given);
  const name = known.kind === 'library' ? known.routes[0]?.path.at(-1) : undefined;
  return /^(V2_[4-9]|V[3-9]|MaxVersion)/.test(name ?? '');
}

function oldInterval(loop: PollLoop, config: MapValue): SettingFault[] {
  const site = keySiteOf(config, OLD_INTERVAL);
  if (!site || !atLeast(versionOf(loop), '1.27.0')) return [];
  const renamed = replace(site, textOf(site).replace(/CommitInterval$/, 'AutoCommit.Interval'));
  return [
    {
      site,
      cause: `Sarama no longer reads ${OLD_INTERVAL}`,
      effect: NO_EFFECT,
      advice: `Set ${INTERVAL} instead.`,
      remedies: () => (entryOf(config, INTERVAL) ? [] : remedyOf(`Change to ${INTERVAL}`, [renamed])),
    },
  ];
}

export function ownFaults(loop: PollLoop, config: MapValue): Partial<Configuration> {
  const key = strategyKeyOf(config);
  const names = atLeast(versionOf(loop), '1.61.0') ? balancersIn(entryOf(config, key)) : undefined;
  return {
    ignored: oldInterval(loop, config),
    eager: eagerAmong(
      names,
      keySiteOf(config, key),
      'NewBalanceStrategyCooperativeSticky',
      speaksCooperative(loop, config),
    ),
  };
}
