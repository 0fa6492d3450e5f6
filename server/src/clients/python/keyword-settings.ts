import { JAVA_SETTINGS } from '../../catalog/settings/java';
import { AIOKAFKA_SETTINGS, KAFKA_PYTHON_SETTINGS } from '../../catalog/settings/python';
import { declaredLibrary } from '../../program/interpreter/run';
import { constantOf } from '../../program/values';
import { replace } from '../../text/edit';
import { lazily } from '../../text/once';
import { textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import { guesser } from '../config/guess';
import { settingsIn, writingsOf } from '../config/in-force';
import { relatedTo, sessionOf, stated } from '../config/session';
import { uncheckedSessionOf, unknownKeys } from '../config/strict';
import { FAILS_TO_START, remedyOf } from '../config/value-faults';
import { specIn } from '../config/versions';
import type { Limit } from '../consumer';
import type { Configuration, EagerChoice, SettingFault, Settings } from '../facts/setting-facts';
import { entryOf, limitIn } from '../settings';
import { removeOption, setOption } from './edits';
import type { PythonLoop } from './loop';

/** The settings of kafka-python and aiokafka, which take them as keywords. */
export interface Keywords {
  loop: PythonLoop;
  isAsync: boolean;
  version: string | undefined;
  settings: Settings;
  limit: (name: string) => Limit;
}

const names = lazily(() =>
  guesser([...KAFKA_PYTHON_SETTINGS.keys(), ...AIOKAFKA_SETTINGS.keys()].map((key) => [key, key])),
);

export function keywordsOf(loop: PythonLoop, isAsync: boolean): Keywords {
  const { application } = loop.run;
  const client = isAsync ? 'aiokafka' : 'kafka-python';
  // The fork stopped at version 2.
  const version =
    declaredLibrary(application, client)?.version ??
    (isAsync ? undefined : declaredLibrary(application, 'kafka-python-ng') && '2.2');
  const settings = settingsIn(loop.config, version ? `${client} ${version}` : client, (name) => {
    const spec = (isAsync ? AIOKAFKA_SETTINGS : KAFKA_PYTHON_SETTINGS).get(name);
    return spec && specIn(spec, version);
  });
  const limit = (name: string): Limit =>
    limitIn(loop.config, {
      name,
      fallback: Number(settings.specOf(name)?.default),
      library: settings.library,
      add: (value) => setOption(loop, name, value),
    });
  return { loop, isAsync, version, settings, limit };
}

function notBelow(low: Limit, high: Limit): SettingFault[] {
  const site = high.site ?? low.site;
  if (!site || low.value === undefined || high.value === undefined || low.value < high.value) return [];
  const cause = `${stated(high)} is not above ${stated(low)}`;
  return [
    {
      site,
      cause,
      effect: FAILS_TO_START,
      advice: 'Raise it, or lower the other.',
      assumed: low.assumed ?? high.assumed,
      related: relatedTo(low),
    },
  ];
}

function timeoutFaults({ version, limit }: Keywords, hasGroup: boolean): SettingFault[] {
  const request = limit('request_timeout_ms');
  return [
    ...notBelow(limit('fetch_max_wait_ms'), request),
    ...notBelow(request, limit('connections_max_idle_ms')),
    ...(hasGroup && !atLeast(version, '3') ? notBelow(limit('session_timeout_ms'), request) : []),
  ];
}

function textAsFlag({ loop }: Keywords): SettingFault[] {
  const known = constantOf(entryOf(loop.config, 'enable_auto_commit'));
  if (!known || known.assumed || !/^["']false["']$/i.test(textOf(known.site))) return [];
  return [
    {
      site: known.site,
      cause: 'enable_auto_commit is a string, and Python takes any that is not empty for true',
      effect: 'auto-commit stays on',
      advice: 'Write False.',
      remedies: () => remedyOf('Change to False', [replace(known.site, 'False')]),
    },
  ];
}

function eagerOf({ loop, isAsync, version }: Keywords): EagerChoice | undefined {
  const site = loop.config.entries.get('partition_assignment_strategy')?.writings?.at(-1)?.keySite;
  if (!site || isAsync || !atLeast(version, '3')) return undefined;
  const written = /^[^=:]*[=:]\s*[[(]([^\])]*)/.exec(site.source.text.slice(site.end, site.end + 300))?.[1] ?? '';
  const eager = written.match(/\w+/g) ?? [];
  const isEager = eager.length > 0 && eager.every((name) => /^(Range|RoundRobin|Sticky)PartitionAssignor$/.test(name));
  return isEager
    ? { site, eager, cooperative: 'CooperativeStickyAssignor', isMixed: false, remedies: () => [] }
    : undefined;
}

export function configurationOf(keywords: Keywords, joins: boolean, batch: Limit | undefined): Configuration {
  const { loop, isAsync, settings, limit } = keywords;
  const [interval, session] = [limit('heartbeat_interval_ms'), limit('session_timeout_ms')];
  const beats = !joins
    ? undefined
    : isAsync
      ? uncheckedSessionOf(interval, session)
      : sessionOf(interval, session, true);
  const unknown = unknownKeys(loop.config, settings, {
    names: names(),
    // A keyword that is nobody's may be of a later release.
    refuses: (key, isNear) =>
      isNear ||
      key.includes('.') ||
      JAVA_SETTINGS.has(key.replaceAll('_', '.')) ||
      /^(topics?|(key|value)_serializer|acks|retries)$/.test(key),
    remove: (keySite) => removeOption(loop, keySite),
  });
  return {
    refused: [...unknown, ...(beats?.refused ?? []), ...(isAsync ? [] : timeoutFaults(keywords, joins))],
    ignored: textAsFlag(keywords),
    heartbeat: beats?.heartbeat,
    polling: joins && batch ? { interval: limit('max_poll_interval_ms'), batch } : undefined,
    eager: joins ? eagerOf(keywords) : undefined,
    sources: writingsOf(loop.config).map(([, { keySite }]) => keySite.source),
  };
}
