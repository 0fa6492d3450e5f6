import { BOOTSTRAP_SERVERS } from '../../catalog/kafka';
import {
  BINDING_KEYS,
  BINDINGS_OWN,
  COMMON_CONSUMER_KEYS,
  KAFKA_CONSUMER_KEYS,
  STREAM,
  STREAM_KAFKA,
} from '../../catalog/settings/cloud-stream';
import type { Entry } from '../../config/entries';
import { relaxed } from '../../config/keys';
import { lazily } from '../../text/once';
import { guesser, letters } from '../config/guess';
import { javaConfiguration } from '../config/java-configuration';
import { type Defaults, javaSettings } from '../config/java-settings';
import { clientKeyIn, type Misplaced, misplacedFault } from '../config/misplaced';
import type { Configuration, SettingFacts, Settings } from '../facts/setting-facts';
import { textSetting } from '../settings';
import type { Bound } from './bound';

type Home = Pick<Misplaced, 'home' | 'usual' | 'stays'>;

const ownKeys = guesser(
  [...BINDING_KEYS, ...Object.keys(COMMON_CONSUMER_KEYS), ...Object.keys(KAFKA_CONSUMER_KEYS)].map((key) => [key, key]),
);

/** The levels that people put in, or leave out, before a key. */
const LEVELS = /^(consumer\.)?((configuration|properties|consumer-?properties)\.)?/i;
/** Keys whose taking effect changes what the code must do. */
const NEEDS_CODE =
  /^(ack-mode|auto-commit-offset|batch-mode|reset-offsets|enable\.auto\.commit|group(\.id)?|destination)$/;

const defaultsOf = ({ group }: Bound): Defaults => ({
  'enable.auto.commit': false,
  'auto.offset.reset': group ? 'earliest' : 'latest',
});

/** Where a key below a binding, or below `default`, is read. `level` is which of those. */
function homeOf(bound: Bound, settings: Settings, level: string[], rest: string): Home | undefined {
  const name = rest.replace(LEVELS, '');
  const [common, kafka] = [STREAM, STREAM_KAFKA].map((family) => [...family.split('.'), ...level]) as [
    string[],
    string[],
  ];
  const client = clientKeyIn(name);
  const own = client === 'group.id' ? 'group' : ownKeys.exact(name);
  const stays = NEEDS_CODE.test(own ?? client ?? '') || (own === 'enable-dlq' && !bound.group);
  if (own === undefined)
    return client === undefined
      ? undefined
      : { home: [...kafka, 'consumer', 'configuration', client], usual: settings.get(client).value, stays };
  if (BINDING_KEYS.includes(own)) return { home: [...common, own], stays };
  return own in COMMON_CONSUMER_KEYS
    ? { home: [...common, 'consumer', own], usual: COMMON_CONSUMER_KEYS[own], stays }
    : { home: [...kafka, 'consumer', own], usual: KAFKA_CONSUMER_KEYS[own], stays };
}

const unread = (entry: Entry, home: Home): Misplaced => ({
  ...home,
  entry,
  cause: `Spring Cloud Stream does not read ${entry.key}`,
});

/** Near misses of the level `bindings`, below which nothing is read. */
const NOT_BINDINGS = ['binders', 'binding', 'binder'];

function inBindings(bound: Bound, settings: Settings): Misplaced[] {
  const { environment, name } = bound.binding;
  return [STREAM, STREAM_KAFKA].flatMap((family) =>
    [['bindings', name], ['default'], ...NOT_BINDINGS.map((word) => [word, name])].flatMap((level) =>
      [...environment.config.under([family, ...level].join('.'))].flatMap(([rest, { entry }]) => {
        const isStray = NOT_BINDINGS.includes(level[0] ?? '');
        // The client is given these, and its own keys are judged with it.
        const isPassedOn = family === STREAM_KAFKA && !isStray && /^consumer\.configuration\./.test(rest);
        if (isPassedOn && !ownKeys.exact(rest.replace(LEVELS, ''))) return [];
        const found = homeOf(bound, settings, isStray ? ['bindings', name] : level, rest);
        return found && relaxed(found.home.join('.')) !== relaxed(entry.key) ? unread(entry, found) : [];
      }),
    ),
  );
}

function inBinder({ binding, group }: Bound, settings: Settings): Misplaced[] {
  const prefix = `${STREAM_KAFKA}.binder`;
  return [...binding.environment.config.under(prefix)].flatMap(([rest, { entry }]): Misplaced[] => {
    const key = clientKeyIn(rest.replace(LEVELS, ''));
    if (key === undefined) return [];
    const usual = settings.get(key).value;
    if (key in BINDINGS_OWN) {
      // Another binder's consumers, or the binder's own look-ups, may use it.
      if (key !== 'group.id' || group) return [];
      const cause = 'The binder takes a group only from a binding';
      return [{ entry, cause, home: binding.pathOf(STREAM, 'group'), stays: true }];
    }
    const isPassedOn = /^(configuration|consumerproperties)\./.test(relaxed(rest));
    return isPassedOn ? [] : [unread(entry, { home: [...prefix.split('.'), 'consumer-properties', key], usual })];
  });
}

/** The binder's keys, written without the level `kafka`. */
function belowNoBinder({ binding }: Bound, settings: Settings): Misplaced[] {
  const home = [...STREAM_KAFKA.split('.'), 'binder'];
  return [...binding.environment.config.under(`${STREAM}.binder`)].flatMap(([rest, { entry }]) => {
    if (rest === 'brokers')
      return binding.binder(rest)
        ? []
        : unread(entry, {
            home: [...home, rest],
            usual: settings.get(BOOTSTRAP_SERVERS).value ?? 'localhost:9092',
            stays: true,
          });
    const key = clientKeyIn(rest.replace(LEVELS, ''));
    return key === undefined || key in BINDINGS_OWN
      ? []
      : unread(entry, { home: [...home, 'consumer-properties', key], usual: settings.get(key).value });
  });
}

/** A group that is given to the function's own name, or to a near miss of its binding's. */
function underOtherName({ binding, group }: Bound): Misplaced[] {
  const stem = /^(.+)-in-0$/.exec(binding.name)?.[1];
  if (stem === undefined || group) return [];
  const names = ['', 'in', 'input', 'input0'].map((end) => letters(stem) + end);
  return [...binding.environment.config.under(`${STREAM}.bindings`)].flatMap(([key, { entry }]) => {
    const [, name = ''] = /^(.+)\.group$/.exec(key) ?? [];
    const cause = `The binding of ${stem} is named ${binding.name}, not ${name}`;
    return names.includes(letters(name)) ? { entry, cause, home: binding.pathOf(STREAM, 'group'), stays: true } : [];
  });
}

function configurationOf(bound: Bound, settings: Settings): Configuration {
  const { run, binding, properties, assigned, group } = bound;
  const found = javaConfiguration(run, properties, settings, {
    joins: !assigned,
    group: textSetting('group', group),
    namesDeserializers: true,
  });
  const misplaced = [
    ...inBindings(bound, settings),
    ...inBinder(bound, settings),
    ...belowNoBinder(bound, settings),
    ...underOtherName(bound),
  ];
  return {
    ...found,
    ignored: [...found.ignored, ...misplaced.flatMap((each) => misplacedFault(run, binding.environment, each))],
    wiring: found.wiring && { ...found.wiring, takesClientKeys: true },
  };
}

export function settingFacts(bound: Bound): SettingFacts {
  const settings = lazily(() => javaSettings(bound.run, bound.properties, defaultsOf(bound)));
  return { settings, configuration: lazily(() => configurationOf(bound, settings())) };
}
