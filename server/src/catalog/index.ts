import { lazily } from '../text/once';
import { ANNOTATIONS, CALLBACKS, REACTIVE_TYPES } from './callbacks';
import { DOTNET_CALLBACKS, DOTNET_EFFECTS } from './dotnet';
import { GO_KAFKA } from './go/kafka';
import { GO_CALLBACKS, GO_LIBRARIES } from './go/libraries';
import { JVM_DATA } from './jvm-data';
import { JVM_REMOTE } from './jvm-remote';
import { JVM_WAITS } from './jvm-waits';
import { CONSUMER_CALLS, CONSUMER_CONFIG_TYPES } from './kafka';
import { MESSAGES } from './messages';
import { IRREGULAR_CONSTANTS } from './settings/java';
import type { CallPattern } from './model';
import { NODE_CALLBACKS } from './node-callbacks';
import { NODE_DATA } from './node-data';
import { NODE_KAFKA } from './node-kafka';
import { NODE_REMOTE } from './node-remote';
import { NODE_WAITS } from './node-waits';
import { PAYMENTS } from './payments';
import { SENDS } from './producers';
import { PYTHON_CALLBACKS, PYTHON_EFFECTS } from './python';
import { SIGNALS } from './signals';

/** How a value descends from a named type or module. */
export interface Route {
  type: string;
  path: string[];
}

const EFFECTS = [
  ...CONSUMER_CALLS,
  ...JVM_WAITS,
  ...JVM_REMOTE,
  ...SENDS,
  ...JVM_DATA,
  ...GO_KAFKA,
  ...GO_LIBRARIES,
  ...NODE_WAITS,
  ...NODE_REMOTE,
  ...NODE_DATA,
  ...NODE_KAFKA,
  ...PAYMENTS,
  ...MESSAGES,
  ...PYTHON_EFFECTS,
  ...DOTNET_EFFECTS,
];

export const PROXY_ANNOTATIONS = ANNOTATIONS;

export const routeName = ({ type, path }: Route, ...more: string[]): string => [type, ...path, ...more].join('.');

export const isOfType = (routes: readonly Route[], types: CallPattern['types']): boolean =>
  routes.some(({ type }) => types.some((each) => (typeof each === 'string' ? each === type : each.test(type))));

const hasMethod = ({ methods }: CallPattern, method: string): boolean =>
  methods instanceof RegExp ? methods.test(method) : methods.includes(method);

function isOnWay({ via, notVia }: CallPattern, { path }: Route): boolean {
  const onPath = (name: string | RegExp): boolean =>
    path.some((each) => (typeof name === 'string' ? each === name : name.test(each)));
  return (!via || via.some(onPath)) && !notVia?.some(onPath);
}

/** Finds the first entry for a call, trying the value's origin before the types that it was declared as. */
function finder<Entry extends CallPattern>(
  entries: readonly Entry[],
): (routes: readonly Route[], method: string) => Entry | undefined {
  const all = lazily(() => new Set(entries.flatMap(({ types }) => types)));
  const patterns = lazily(() => [...all()].filter((each) => typeof each !== 'string'));
  // Most types have no entry at all.
  const entriesFor = (route: Route): Entry[] =>
    all().has(route.type) || isOfType([route], patterns())
      ? entries.filter(({ types }) => isOfType([route], types))
      : [];
  const byType = new Map<string, Entry[]>();
  return (routes, method) => {
    for (const route of routes) {
      let candidates = byType.get(route.type);
      if (!candidates) byType.set(route.type, (candidates = entriesFor(route)));
      for (const entry of candidates) if (hasMethod(entry, method) && isOnWay(entry, route)) return entry;
    }
    return undefined;
  };
}

export const findEffect = finder(EFFECTS);

export const findSignal = finder(SIGNALS);

export const findCallback = finder([
  ...CALLBACKS,
  ...NODE_CALLBACKS,
  ...GO_CALLBACKS,
  ...PYTHON_CALLBACKS,
  ...DOTNET_CALLBACKS,
]);

/** Whether its operators run on a thread of the library's choosing. */
export const isReactive = (routes: readonly Route[]): boolean => isOfType(routes, REACTIVE_TYPES);

/** The key that a constant such as `ConsumerConfig.MAX_POLL_RECORDS_CONFIG` stands for. */
export function constantNamed(routes: readonly Route[]): string | undefined {
  const name = routes.find((route) => CONSUMER_CONFIG_TYPES.includes(route.type))?.path.at(-1);
  if (!name?.endsWith('_CONFIG')) return undefined;
  return IRREGULAR_CONSTANTS.get(name) ?? name.slice(0, -'_CONFIG'.length).toLowerCase().replaceAll('_', '.');
}

const UNITS_MS = new Map(
  Object.entries({ nano: 1e-6, micro: 1e-3, milli: 1, second: 1000, minute: 60_000, hour: 3_600_000, day: 86_400_000 }),
);

/** The milliseconds in `SECONDS`, `Millis` and their kin. */
export const unitOfTime = (name: string): number | undefined =>
  UNITS_MS.get(name.toLowerCase().replace(/(?<=.)seconds$|s$/, ''));
