import type { Writing } from '../../program/interpreter/heap';
import type { Run } from '../../program/interpreter/run';
import { constant, constantOf, type MapValue } from '../../program/values';
import { textOf } from '../../text/source';
import { baseName } from '../../workspace/paths';
import { atLeast } from '../../workspace/versions';
import type { Limit } from '../consumer';
import type { Configuration, SettingFault, Settings } from '../facts/setting-facts';
import { addProperty, entryOf, javaLimits, limitIn } from '../settings';
import { isFromBoot } from '../spring/boot-properties';
import { eagerChoice, replaceClass } from './assignors';
import { clientObjection, isChecked, type Objection } from './client-values';
import { typeFaults } from './code-values';
import { emptyGroupFaults, isMissing, missingFaults, protocolFaults, protocolOf, type Use } from './combinations';
import { settingsFileOf } from './files';
import { spelled, writingsOf } from './in-force';
import { keyFaults } from './key-faults';
import { Readers } from './readers';
import { sessionOf } from './session';
import { commentIn, valueFaults } from './value-faults';
import { versionsOf } from './versions';

/** An entry below `spring.kafka` is checked with its file, whichever profile it is for. */
const isBoots = ({ keySite }: Writing): boolean => {
  const file = settingsFileOf(keySite.source);
  return file?.kind === 'spring' && file.entries.some((entry) => entry.keySite === keySite);
};

/** A zero that is not written in place may be a field's first value, which a framework replaces. */
const isPlaceholder = ({ expr, value }: Writing): boolean => {
  const known = constantOf(value);
  return !!expr && !!known && !known.bare && expr.kind !== 'literal' && /^(0|-1)$/.test(String(known.value));
};

function refusedValues(run: Run, settings: Settings, key: string, writing: Writing, use: Use): SettingFault[] {
  const { expr, value, keySite } = writing;
  const spec = settings.specOf(key);
  const isClass = key.endsWith('.deserializer');
  if (!spec || (isClass && !use.namesDeserializers)) return [];
  // Working out a value may open more files, so it is done only where something could be wrong with it.
  const isSuspect = expr
    ? isChecked(spec) && (!isClass || /(?<!De|de)Serializer\b|"/.test(textOf(expr)))
    : isChecked(spec) || commentIn(keySite.source.lineAt(keySite.start));
  const mistyped = expr ? typeFaults(run.program, spec, expr) : [];
  if (mistyped.length > 0 || !isSuspect || isPlaceholder(writing)) return mistyped;
  const { clients } = versionsOf(run.program.workspace.modules, run.application.modules[0]);
  const objectTo = (text: string): Objection | undefined => clientObjection(spec, text, clients);
  const known = constantOf(value);
  // Another file may be deployed in this one's place, but this one is wrong for certain.
  const assumed =
    known?.site.source === keySite.source && known.assumed?.endsWith(baseName(keySite.source.path))
      ? undefined
      : known?.assumed;
  if (known) return known.duration ? [] : valueFaults(key, { ...known, assumed }, objectTo);
  const name = isClass ? spelled(value) : undefined;
  if (!name || !expr) return [];
  return valueFaults(key, constant(name, expr), objectTo, (meant) => replaceClass(run.program, expr, name, meant));
}

/** What is wrong with the properties of a consumer built on kafka-clients. */
export function javaConfiguration(run: Run, properties: MapValue, settings: Settings, use: Use): Configuration {
  const { workspace } = run.program;
  const [module] = run.application.modules;
  const versions = versionsOf(workspace.modules, module);
  const readers = (): Readers =>
    module && !use.isLone ? Readers.around(workspace, module) : new Readers(workspace, undefined);
  const all = writingsOf(properties);
  const own = all.filter(([, writing]) => !isBoots(writing));
  const ignored = own.flatMap(([key, writing]) => keyFaults(key, writing, { settings, versions, readers }));
  const badValues = own.flatMap(([key, writing]) =>
    refusedValues(run, settings, key, writing, use).map((fault) => ({
      ...fault,
      keySite: writing.keySite,
    })),
  );

  const limit = (name: string): Limit =>
    limitIn(properties, {
      name,
      fallback: Number(settings.specOf(name)?.default),
      library: settings.library,
      add: (value) => addProperty(run, properties, name, value),
    });
  const isClassic = protocolOf(settings) === 'classic';
  const hasGroup = use.joins || !isMissing(settings.get('group.id'));
  const session =
    isClassic && hasGroup
      ? sessionOf(limit('heartbeat.interval.ms'), limit('session.timeout.ms'), use.joins)
      : undefined;
  const { batch, deadline } = javaLimits(run, properties);
  const strategy = 'partition.assignment.strategy';
  const takesBoots = isFromBoot(properties) || own.length < all.length;
  return {
    refused: [
      ...badValues,
      ...(session?.refused ?? []),
      ...protocolFaults(settings, versions.clients),
      ...((use.group ?? use.isLone ?? !atLeast(versions.clients, '4.0'))
        ? []
        : emptyGroupFaults(settings.get('group.id'))),
      ...missingFaults(
        settings,
        properties.others.length > 0 ? { ...use, madeAt: undefined } : use,
        all,
        ignored.map(({ meant }) => meant),
      ),
    ],
    ignored,
    heartbeat: session?.heartbeat,
    polling: (use.joins && batch && deadline && { interval: deadline, batch }) || undefined,
    eager:
      isClassic && use.joins
        ? eagerChoice(run.program, settings.get(strategy), entryOf(properties, strategy), versions.clients)
        : undefined,
    sources: [...all.map(([, { keySite }]) => keySite), batch?.site, deadline?.site].flatMap(
      (site) => site?.source ?? [],
    ),
    wiring: {
      settings,
      site: properties.site,
      takesClientKeys: takesBoots || (properties.openedAt ? undefined : false),
      add: (key, value) => addProperty(run, properties, key, value),
    },
  };
}
