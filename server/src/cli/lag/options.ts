import { createReadStream } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { addressMapper, formatAddress, parseAddresses } from '../../lag/connection/address';
import { importProperties } from '../../lag/connection/import';
import type { ImportedConnection } from '../../lag/connection/settings';
import { faultOf } from '../../lag/failure';
import { DESCRIBED_LIMIT_MB } from '../../lag/indirect/described';
import type { Origin } from '../../lag/protocol';
import { messageOf } from '../../text/errors';
import { isLabelName } from '../../text/promql';
import { prometheusOf, type PrometheusOptions } from '../prometheus';
import { refusal } from '../status';
import { faultText } from './reading';

/** As typed. */
export interface LagOptions extends PrometheusOptions {
  label?: string[];
  describeOutput?: string;
  bootstrapServer?: string[];
  commandConfig?: string;
  addressMap?: string[];
  group?: string[];
  watch?: true;
  interval?: string;
  maxLag?: string;
  format: 'text' | 'json';
}

interface LagRequest {
  connection: Origin;
  groups: string[] | undefined;
  intervalMs: number;
  maxLag: number | undefined;
  warnings: string[];
}

const INTERVAL_SECONDS = { least: 0.1, usual: 5, most: 3600 };

export async function readOptions(options: LagOptions): Promise<LagRequest> {
  const { group } = options;
  if (options.interval !== undefined && !options.watch) throw refusal('--interval needs --watch');
  // As from a shell variable that is not set.
  if (group?.includes('')) throw refusal('--group needs the name of a group');
  const [intervalMs, maxLag] = [intervalMsOf(options.interval), maxLagOf(options.maxLag)];
  return { ...(await originOf(options)), groups: group && [...new Set(group)], intervalMs, maxLag };
}

async function originOf(options: LagOptions): Promise<Pick<LagRequest, 'connection' | 'warnings'>> {
  const { commandConfig, bootstrapServer, prometheus, describeOutput, label, user, trustStore } = options;
  if (prometheus !== undefined) {
    const { settings, secret } = prometheusOf(options);
    const exporterLabels = Object.fromEntries(label?.map(labelEntry) ?? []);
    return { connection: { prometheus: { settings: { ...settings, exporterLabels }, secret } }, warnings: [] };
  }
  if ((label ?? user ?? trustStore) !== undefined) throw refusal('--label, --user and --trust-store need --prometheus');
  if (describeOutput !== undefined) return { connection: { described: await textIn(describeOutput) }, warnings: [] };

  const { settings, secrets, warnings }: ImportedConnection =
    commandConfig === undefined
      ? { settings: { bootstrapServers: [] }, secrets: {}, warnings: [] }
      : await naming('--command-config', () => importProperties(commandConfig));
  const bootstrapServers = bootstrapServer
    ? await naming('--bootstrap-server', () => parseAddresses(bootstrapServer.join(',')).map(formatAddress))
    : settings.bootstrapServers;
  if (bootstrapServers.length === 0) {
    throw refusal('lag needs --bootstrap-server HOST:PORT, or a --command-config with bootstrap.servers');
  }
  const addressMap = Object.fromEntries(options.addressMap?.map(mapEntry) ?? []);
  await naming('--address-map', () => addressMapper(addressMap));

  return { connection: { settings: { ...settings, bootstrapServers, addressMap }, secrets }, warnings };
}

async function textIn(file: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk as Buffer);
      size += (chunk as Buffer).length;
      if (size > DESCRIBED_LIMIT_MB * 2 ** 20)
        throw new Error(`it is larger than the limit of ${DESCRIBED_LIMIT_MB} MB`);
    }
  } catch (error) {
    throw refusal(`--describe-output: ${messageOf(error)}`);
  }
  // PowerShell's > writes UTF-16.
  return legacyHookDecode(Buffer.concat(chunks));
}

function labelEntry(text: string): [string, string] {
  const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  if (!isLabelName(name)) throw refusal('--label takes NAME=VALUE, such as job=kafka-prod');
  return [name, value];
}

async function naming<T>(option: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw refusal(`${option}: ${faultText(faultOf(error))}`);
  }
}

function mapEntry(text: string): [string, string] {
  const [, from, to] = /^([^=]+)=([^=]+)$/.exec(text) ?? [];
  if (!from || !to) throw refusal('--address-map takes FROM=TO, such as kafka-0.kafka:9092=localhost:19092');
  return [from, to];
}

function intervalMsOf(text: string | undefined): number {
  const { least, usual, most } = INTERVAL_SECONDS;
  const seconds = text === undefined ? usual : Number(/^(\d*\.?\d+)s?$/.exec(text)?.[1]);
  if (seconds >= least && seconds <= most) return Math.round(seconds * 1000);
  throw refusal(`--interval takes a number of seconds from ${least} to ${most}, not "${text ?? ''}"`);
}

function maxLagOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  // With commas too, as the table prints it.
  if (/^(\d+|\d{1,3}(,\d{3})+)$/.test(text)) return Number(text.replaceAll(',', ''));
  throw refusal(`--max-lag takes a whole number of records, 0 or more, not "${text}"`);
}
