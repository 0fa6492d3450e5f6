import type { Consumer } from '../clients/consumer';
import { type Edit, replace } from '../text/edit';
import { siteKey, textOf } from '../text/source';
import { type Fix, type FixContext, fixOf } from './fix';

/** Writes over the string that names its group, if that is its alone. */
function overwriteGroup(
  { group: { site, value, assumed } }: Consumer,
  id: string,
  { others }: FixContext,
): Edit[] | undefined {
  if (!site || assumed || others.some(({ group }) => group.site && siteKey(group.site) === siteKey(site)))
    return undefined;
  const [, quote, text] = /^(["'`])(.*)\1$/.exec(textOf(site)) ?? [];
  return quote && text === value ? [replace(site, quote + id + quote)] : undefined;
}

/** Names a new group after the old one and the consumer's handler, or its topic. */
function newGroupId({ group, handler, topics }: Consumer, { others }: FixContext, byTopic: boolean): string {
  const own = 'name' in handler && !byTopic ? String(handler.name) : '';
  const suffix = (/^(run|on|main|listen|consume|handle|each\w+|)$/.test(own) ? (topics[0] ?? 'own') : own)
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase();
  const base = `${group.value ?? ''}-${suffix}`.replace(/[^\w.-]+/g, '-');
  let id = base;
  for (let n = 2; others.some((other) => other.group.value === id); n++) id = `${base}-${n}`;
  return id;
}

export function ownGroup(consumer: Consumer, context: FixContext, byTopic: boolean): Fix[] {
  const id = newGroupId(consumer, context, byTopic);
  const edits = consumer.membership().regroup?.(id) ?? overwriteGroup(consumer, id, context);
  const title = `Give it a group of its own, "${id}" (a new group has no offsets: copy them before you deploy)`;
  return fixOf(
    title,
    edits?.map((edit) => ({ ...edit, placeholder: id })),
  );
}
