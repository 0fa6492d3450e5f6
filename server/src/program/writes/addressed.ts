import { MESSAGE_ADDRESS, POSTED_MESSAGE_ADDRESS } from '../../catalog/message-addresses';
import type { EffectEntry } from '../../catalog/model';
import type { WriteModel } from '../../catalog/write-model';
import { textOf } from '../../text/source';
import { force, type LibraryCall, stringOf } from '../values';

/** What a call changes. A plain HTTP request to an address that only delivers messages to people is such a message. */
export function writeModelOf(entry: EffectEntry, { args: [address], name, site }: LibraryCall): WriteModel | undefined {
  if (entry.write !== undefined || entry.kind !== 'remote' || entry.sends || !address) return entry.write;
  const parts = address.kind === 'text' ? address.parts.map(force) : [address];
  const text = parts.map((part) => stringOf(part) ?? '*').join('');
  const isPost = (): boolean => /^post/i.test(name) || /\bPOST\b|['"]post['"]/.test(textOf(site));
  const sends = MESSAGE_ADDRESS.test(text) || (POSTED_MESSAGE_ADDRESS.test(text) && isPost());
  return sends && !/idempoten/i.test(textOf(site)) ? { kind: 'message' } : undefined;
}
