import { perNode } from '../../text/once';
import type { Source } from '../../text/source';
import { type Part, partsOf } from './part';

export interface KubernetesObject {
  kind: string;
  name: string;
  namespace: string | undefined;
  part: Part;
}

/** Where a kind keeps its pod: a Deployment and its like, a CronJob, KEDA's ScaledJob, and a Pod itself. */
const POD_PATHS = [
  ['spec', 'template', 'spec'],
  ['spec', 'jobTemplate', 'spec', 'template', 'spec'],
  ['spec', 'jobTargetRef', 'template', 'spec'],
  ['spec'],
];

function objectsAt(part: Part, isInList: boolean): KubernetesObject[] {
  const kind = part.at('kind').text ?? '';
  if (kind.endsWith('List') && !isInList) return part.at('items').items.flatMap((item) => objectsAt(item, true));
  const metadata = part.at('metadata');
  const name = metadata.at('name').text ?? metadata.at('generateName').text;
  return kind && name ? [{ kind, name, namespace: metadata.at('namespace').text, part }] : [];
}

export const objectsIn = perNode((source: Source): KubernetesObject[] =>
  partsOf(source).documents.flatMap((document) => objectsAt(document, false)),
);

export const podOf = ({ part }: KubernetesObject): Part | undefined =>
  POD_PATHS.map((path) => part.at(...path)).find((pod) => pod.at('containers').items.length > 0);

/** A ConfigMap's values by key. A Secret gives its keys alone, so that its values are never looked at. */
export function dataOf({ kind, part }: KubernetesObject): Map<string, Part | undefined> {
  const keysOf = (...names: string[]): [string, undefined][] =>
    names.flatMap((name) => [...part.at(name).members.keys()].map((key): [string, undefined] => [key, undefined]));
  if (kind === 'Secret') return new Map(keysOf('data', 'stringData'));
  return new Map<string, Part | undefined>([...keysOf('binaryData'), ...part.at('data').members]);
}
