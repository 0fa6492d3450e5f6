import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readProperties } from '../../config/properties';
import { Source } from '../../text/source';
import { Failure } from '../failure';
import { formatAddress, parseAddresses } from './address';
import type { ImportedConnection } from './settings';

export async function importProperties(path: string): Promise<ImportedConnection> {
  const bytes = await readFile(path).catch(() => {
    throw new Failure({ step: 'settings', message: `${path} cannot be read.`, remedy: 'Check the path.' });
  });
  const entries = readProperties(new Source(path, legacyHookDecode(bytes))).documents.flatMap(({ entries }) => entries);
  const servers = entries.findLast(({ key }) => key === 'bootstrap.servers')?.value ?? '';
  return { settings: { bootstrapServers: parseAddresses(servers).map(formatAddress) }, secrets: {}, warnings: [] };
}
