import type { Poison } from '../../analysis/failures/decoding';
import type { Consumer } from '../../clients/consumer';
import { siteKey } from '../../text/source';
import { type Fix, type FixContext, fixesOf, fixOf } from '../fix';

export function mendPoison(poison: Poison, { others }: FixContext): Fix[] {
  const sharers = others
    .flatMap(({ failures }) => failures.deserializers())
    .filter(({ site }) => siteKey(site) === siteKey(poison.site));
  return [poison, ...sharers].some(({ barsRemedies }) => barsRemedies) ? [] : fixesOf(poison.remedies());
}

/** A fix that makes a failure reach the client, alone and with a dead letter where the client would skip the record. */
export function throwing(
  consumer: Consumer,
  title: string,
  edits: Fix['edits'] | undefined,
  outcome = consumer.failure,
): Fix[] {
  if (!edits) return [];
  const remedy = consumer.failures.thrown()?.kind === 'skipped' ? consumer.deadLetter?.() : undefined;
  return [
    ...(remedy ? fixOf(`${title}, and ${remedy.title}`, [...edits, ...remedy.edits]) : []),
    ...fixOf(`${title} (on a failure, ${outcome})`, edits),
  ];
}
