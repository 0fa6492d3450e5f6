import { posix } from 'node:path';

/** What a text scan tells of a file, so that only the few which name a service are parsed. */
export interface Sketch {
  kind: 'kubernetes' | 'compose' | 'values' | 'env' | 'kustomization' | undefined;
  /** The names that it gives to objects, containers and images, each as `plainName` spells it. */
  names: string[];
  /** Those of images that may hold the project's own code. */
  images: string[];
}

const KIND = /(?:^|[{,])[ \t-]*["']?kind["']?[ \t]*:[ \t]*["']?[A-Z]/m;
const NAMED = /\b(name|generateName|image|repository)["']?[ \t]*:[ \t]*["']?([^\s"',]+)/g;
const VALUES =
  /^[ \t]*["']?(env|envs|envVars|environment|extraEnv\w*|image|terminationGracePeriodSeconds)["']?[ \t]*:/m;

/** Servers, consoles and sidecars that run beside a project's own services. */
const THIRD_PARTY =
  /^(cp|confluent)(kafka|server|zookeeper|schemaregistry|enterprise|ksql|local)\w*$|^(kafka(native|ui|manager|exporter|connect|cat)?|zookeeper|schemaregistry|redpanda|console|connect|kafdrop|akhq|kcat|postgres(ql)?|mysql|mariadb|mongo(db|express)?|redis|valkey|rabbitmq|cassandra|elasticsearch|kibana|logstash|minio|nginx|envoy|proxyv2|busybox|curl|prometheus|grafana|loki|tempo|zipkin|allinone|jaeger|keycloak|vault|localstack|wiremock|mockserver|maildev|mailhog|mailpit|smtp4dev|azurite|memcached|opensearch|clickhouseserver|influxdb|traefik|consul|pgadmin4?|adminer|fluent(d|bit)|filebeat|cloudsqlproxy|opentelemetrycollector\w*)$/;

/** The form in which `Billing.Service`, `billing-service` and `billing_service` are one name. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** Without its registry, tag and digest. */
export const imageName = (image: string): string =>
  plainName(posix.basename(image.replace(/\$\{[^{}]*\}|\$\([^()]*\)/g, '').replace(/@.*/, '')).replace(/:.*/, ''));

export const isThirdParty = (image: string | undefined): boolean => !!image && THIRD_PARTY.test(imageName(image));

export const isEnvFile = (path: string): boolean =>
  /\.env$|\/\.env\.[^/]+$/.test(path) && !/\.(ya?ml|json)$/.test(path);

function kindOf(text: string, path: string): Sketch['kind'] {
  if (!/\.(ya?ml|json|tpl|tmpl|j2)$/i.test(path)) return isEnvFile(path) || /^\w+=/m.test(text) ? 'env' : undefined;
  if (/\/kustomization\.ya?ml$/i.test(path)) return 'kustomization';
  if (text.includes('apiVersion') && KIND.test(text)) return 'kubernetes';
  const hasServices = /^["']?services["']?[ \t]*:/m.test(text);
  if (hasServices && !/values[^/]*$/.test(path)) return 'compose';
  return VALUES.test(text) ? 'values' : undefined;
}

export function sketchOf(text: string, path: string): Sketch {
  const kind = kindOf(text, path);
  if (kind === undefined || kind === 'env') return { kind, names: [], images: [] };
  const [names, images] = [new Set<string>(), new Set<string>()];
  for (const [, key, value = ''] of text.matchAll(NAMED)) {
    const isImage = key === 'image' || key === 'repository';
    names.add(isImage ? imageName(value) : plainName(value));
    if (isImage && !isThirdParty(value)) images.add(imageName(value));
  }
  // These name their services by keys, and by the folders that they are built from.
  if (kind !== 'kubernetes') for (const word of text.match(/[\w.-]+/g) ?? []) names.add(plainName(word));
  return { kind, names: [...names], images: [...images] };
}
