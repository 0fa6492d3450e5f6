import { createHash } from 'node:crypto';
import type { Finding } from '../service/report';
import { siteKey, textOf } from '../text/source';

/**
 * Tells a finding from the others of its rule in its file, wherever its line moves and however that is spaced.
 * Baselines store it, so it must never change for the same code.
 */
export function fingerprintOf({ site, consumers }: Finding): string {
  const line = textOf(site.source.lineAt(site.start)).replace(/\s+/g, '');
  // Listeners' first lines are often all alike.
  const topics = consumers.filter((each) => siteKey(each.site) === siteKey(site)).flatMap((each) => each.topics);
  return createHash('sha256')
    .update([line, ...new Set(topics.toSorted())].join('\n'))
    .digest('hex')
    .slice(0, 16);
}
