import { perNode } from '../../text/once';
import type { ConfigDocument, Entry } from '../document';
import type { Deployment } from './deployment';
import { readEmbedded } from './embedded';
import { jvmOptionsOf } from './options';

/** What a container lays over a JVM application's config files. */

const documentOf = ({ site }: Deployment, entries: readonly Entry[], assumed?: string): ConfigDocument => ({
  ...site,
  entries: entries.map((entry) => ({ ...entry, assumed: entry.assumed ?? assumed, deployed: true })),
});

/** Its variables, then its system properties, which win. */
export const systemOverrides = perNode((deployment: Deployment): ConfigDocument[] => [
  { ...documentOf(deployment, [...deployment.variables.values()]), ofVariables: true },
  documentOf(deployment, jvmOptionsOf(deployment).properties),
]);

/** Those, then `SPRING_APPLICATION_JSON`, then its arguments. `isWhole` unless that JSON cannot be read. */
export const springOverrides = perNode((deployment: Deployment): { documents: ConfigDocument[]; isWhole: boolean } => {
  const json = deployment.variables.get('SPRING_APPLICATION_JSON');
  const read = json && !json.unknown ? readEmbedded('application.json', json) : undefined;
  return {
    documents: [
      ...systemOverrides(deployment),
      documentOf(deployment, read?.documents[0]?.entries ?? [], json?.assumed),
      documentOf(deployment, jvmOptionsOf(deployment).args),
    ],
    isWhole: !json || read?.mistakes.length === 0,
  };
});
