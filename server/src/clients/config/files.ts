import { posix } from 'node:path';
import { type ConfigDocument, type Entry, formatOf, readConfig } from '../../config/entries';
import { perNode } from '../../text/once';
import type { Source } from '../../text/source';
import type { Module } from '../../workspace/modules';
import type { Workspace } from '../../workspace/workspace';
import { springIn } from '../spring/files';
import { type KeyMeaning, plainMeaning, springMeaning } from './keys';

/** Which config files hold a consumer's settings, and which of their entries those are. */

export interface SettingEntry extends Entry, KeyMeaning {
  document: ConfigDocument;
}

export interface SettingsFile {
  /** `plain` has the Java client's own keys, and `spring` has keys below `spring.kafka`. */
  kind: 'plain' | 'spring';
  source: Source;
  entries: SettingEntry[];
}

export const SETTINGS_FILES = { extensions: ['.properties', '.yml', '.yaml'] };

const CONSUMERS_OWN =
  /^[ \t]*(group[._-](id|protocol|instance)|(key|value)[._-]deserializer|max[._-]poll|auto[._-](offset|commit)|enable[._-]auto[._-]commit|(session|heartbeat)\.\w+\.ms|partition\.assignment|isolation\.level|fetch\.m(in|ax)\.)/m;

/** Keys that mark a file as that of a broker, Connect, Streams, MirrorMaker, a framework or the old Scala consumer. */
const OF_ANOTHER_PROGRAM =
  /^((broker|node|application)\.id$|process\.roles|log\.dirs?$|(advertised\.)?listeners$|zookeeper\.|(key|value)\.converter|connector\.class|(offset|config|status)\.storage\.|plugin\.path|default\.(key|value)\.serde|clusters$|(source|target)\.cluster\.|\S+->|(%[\w,-]+\.)?(quarkus|mp\.messaging)\.|(micronaut|ksql|kafkastore)\.|spring\.(?!json|deserializer))/;

const LIBRDKAFKAS_OWN =
  /^(sasl\.(mechanisms|username|password)|ssl\.(ca|certificate|key)\.location|metadata\.broker\.list|enable\.(partition\.eof|auto\.offset\.store)|queued\.|statistics\.interval\.ms|api\.version\.|fetch\.(wait\.max\.ms|message\.max\.bytes|error\.)|socket\.keepalive|auto\.offset\.reset=(smallest|beginning|largest|end|error)$|partition\.assignment\.strategy=(range|roundrobin|cooperative-sticky)\b)/;
const JAVAS_OWN = /^((key|value)\.deserializer|max\.poll\.records|sasl\.jaas\.config|ssl\.truststore\.)/;

const SPRING_KEYS = /^[ \t]*spring\.kafka\b|^["']?spring["']?:/m;

/** Whether a file's text is worth parsing. It runs on every config file, so it must be quick. */
export const mayHoldSettings = (text: string): boolean =>
  (text.includes('kafka') && SPRING_KEYS.test(text)) || CONSUMERS_OWN.test(text);

/** Whether these are the settings of a Java consumer, going by the file alone. */
function isConsumerFile(path: string, entries: readonly Entry[]): boolean {
  const name = posix.basename(path).toLowerCase();
  const has = (pattern: RegExp): boolean => entries.some(({ key }) => pattern.test(key));
  const own = entries.filter(({ key }) => CONSUMERS_OWN.test(key)).length;
  if (own === 0 || has(OF_ANOTHER_PROGRAM)) return false;
  if (!has(JAVAS_OWN) && entries.some(({ key, value }) => LIBRDKAFKAS_OWN.test(`${key}=${value.trim()}`))) return false;
  if (name.includes('consumer')) return true;
  if (/producer|connect(?!ion)|mirror|mm2|streams|^server\b/.test(name)) return false;
  if (has(/^value\.serializer$/) && !has(/^value\.deserializer$/)) return false;
  return own > 1 || has(/^bootstrap\.servers$|^max\.poll\./);
}

/** A file's consumer settings; nothing where it has none. */
export const settingsFileOf = perNode((source: Source): SettingsFile | undefined => {
  const format = formatOf(source.path);
  if (format !== 'properties' && format !== 'yaml') return undefined;
  if (!mayHoldSettings(source.text) || (format === 'yaml' && !SPRING_KEYS.test(source.text))) return undefined;
  const meant = (meaningOf: (key: string) => KeyMeaning | undefined): SettingEntry[] =>
    readConfig(source).documents.flatMap((document) =>
      document.entries.flatMap((entry) => {
        const meaning = meaningOf(entry.key);
        return meaning ? { ...entry, ...meaning, document } : [];
      }),
    );
  const ofSpring = meant(springMeaning);
  if (ofSpring.length > 0) return { kind: 'spring', source, entries: ofSpring };
  const plain = format === 'properties' ? meant(plainMeaning) : [];
  return isConsumerFile(source.path, plain) ? { kind: 'plain', source, entries: plain } : undefined;
});

/** The module whose libraries read a config file: for a library's file, an application that uses it. */
export function readerOf(workspace: Workspace, path: string): Module {
  const own = workspace.modules.of(path, 'jvm');
  const declares = ['spring-boot', 'kafka-clients'].some((name) => workspace.modules.library(own, name)?.version);
  return (declares ? undefined : springIn(workspace).hostsOf(own)[0]) ?? own;
}
