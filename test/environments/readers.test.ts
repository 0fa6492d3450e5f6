import { describe, expect, test } from 'vitest';
import { type Files, placeOf } from '../support/check';
import {
  batchIn,
  budgetFindings,
  configMap,
  deployment,
  env,
  indented,
  mended,
  openIn,
  prod,
  PROPERTIES,
  reportIn,
  service,
} from './support';

const FROM_MAP = 'envFrom:\n  - configMapRef: { name: settings }';
const mount = (path: string, more = '') =>
  deployment(
    `volumeMounts:\n  - { name: files, mountPath: ${path} }\n${more}`,
    'volumes:\n  - { name: files, configMap: { name: settings } }',
  );
const pod = (spaces: number) =>
  indented('containers:\n  - name: orders\n    image: orders\n    env: [{ name: BATCH, value: "400" }]', spaces);
const head = (kind: string) => `apiVersion: v1\nkind: ${kind}\nmetadata: { name: orders }\n`;
const compose = (body: string) =>
  `services:\n  kafka:\n    image: apache/kafka\n    environment: { BATCH: 1 }\n  app:\n    build: .\n${indented(body, 4)}\n`;
const YAML_FILE = 'application.yml: |\n  # 批量\n  spring:\n    kafka:\n      consumer:\n        max-poll-records: 400';

const RAISING: Record<string, Files> = {
  env: { 'k.yaml': deployment(env({ BATCH: '400' })) },
  'a name in capitals': { 'K.YAML': deployment(env({ BATCH: '400' })) },
  envFrom: { 'k.yaml': configMap('BATCH: "400"') + deployment(FROM_MAP) },
  'a ConfigMap in another file': { 'k.yaml': deployment(FROM_MAP), 'c.yaml': configMap('BATCH: "400"') },
  'a prefix': { 'k.yaml': configMap('TCH: "400"') + deployment(`${FROM_MAP}\n    prefix: BA`) },
  'env over envFrom': { 'k.yaml': configMap('BATCH: "5"') + deployment(`${env({ BATCH: '400' })}\n${FROM_MAP}`) },
  'a key of a ConfigMap': {
    'k.yaml':
      configMap('size: "400"') +
      deployment('env:\n  - name: BATCH\n    valueFrom:\n      configMapKeyRef: { name: settings, key: size }'),
  },
  'a reference': { 'k.yaml': deployment(env({ SIZE: '400', BATCH: '$(SIZE)' })) },
  'a StatefulSet': { 'k.yaml': `${head('StatefulSet')}spec:\n  template:\n    spec:\n${pod(6)}` },
  'a Pod': { 'k.yaml': `${head('Pod')}spec:\n${pod(2)}` },
  'a CronJob': {
    'k.yaml': `${head('CronJob')}spec:\n  jobTemplate:\n    spec:\n      template:\n        spec:\n${pod(10)}`,
  },
  'a List': { 'k.yaml': `apiVersion: v1\nkind: List\nitems:\n  -\n${indented(`${head('Pod')}spec:\n${pod(2)}`, 4)}` },
  JSON: {
    'k.json': JSON.stringify({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'orders' },
      spec: { containers: [{ name: 'a', image: 'orders', env: [{ name: 'BATCH', value: '400' }] }] },
    }),
  },
  'relaxed binding': { 'k.yaml': deployment(env({ SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS: '400' })) },
  'relaxed binding without dashes': { 'k.yaml': deployment(env({ SPRING_KAFKA_CONSUMER_MAXPOLLRECORDS: '400' })) },
  'a key of a map': { 'k.yaml': deployment(env({ SPRING_KAFKA_CONSUMER_PROPERTIES_MAX_POLL_RECORDS: '400' })) },
  SPRING_APPLICATION_JSON: {
    'k.yaml': deployment(
      env({ BATCH: '5', SPRING_APPLICATION_JSON: '{"spring":{"kafka.consumer":{"max-poll-records":400}}}' }),
    ),
  },
  'a -D option': { 'k.yaml': deployment(env({ BATCH: '5', JAVA_TOOL_OPTIONS: '-Xmx1g -DBATCH=400 -Da=b' })) },
  'an argument': { 'k.yaml': deployment('args: [--spring.kafka.consumer.max-poll-records=400]') },
  'mounted YAML': { 'k.yaml': configMap(YAML_FILE) + mount('/app/config') },
  'mounted properties': { 'k.yaml': configMap('application.properties: |\n\n  a=b\n  BATCH=400\n') + mount('/config') },
  'a named location': {
    'k.yaml':
      configMap(YAML_FILE) + mount('/etc/orders', env({ SPRING_CONFIG_ADDITIONAL_LOCATION: 'file:/etc/orders/' })),
  },
  'ConfigMaps alone': { 'c.yaml': configMap('BATCH: "400"') },
  'a Compose map': { 'compose.yaml': compose('environment:\n  BATCH: 400') },
  'a Compose list': { 'compose.yaml': compose('environment:\n  - BATCH=400') },
  'a Compose merge': { 'compose.yaml': `x-all: &all\n  BATCH: 400\n${compose('environment:\n  <<: *all')}` },
  'a Compose override': {
    'compose.yaml': compose('environment: [BATCH=5]'),
    'compose.prod.yaml': 'services:\n  app:\n    environment: [BATCH=400]',
  },
  'a Compose variable': { 'compose.yaml': compose('environment:\n  - BATCH=${SIZE:-5}'), 'prod.env': 'SIZE=400\n' },
  'a Compose env_file': { 'compose.yaml': compose('env_file: [{ path: ./app.env }]'), 'app.env': 'BATCH=400\n' },
  '.env': { '.env.prod': '# 生产\nexport BATCH="400"\n' },
  'a Helm map': { 'values.yaml': 'env:\n  BATCH: 400\n' },
  'a Helm list': {
    'values.yaml': 'image: { repository: shop/orders }\nextraEnv:\n  - { name: BATCH, value: "400" }\n',
  },
  'merged Helm values': { 'values.yaml': 'env:\n  BATCH: 400\n  A: b\n', 'values-prod.yaml': 'env:\n  A: c\n' },
  'a subchart': { 'values.yaml': 'stock:\n  env: { BATCH: 5 }\norders:\n  env: { BATCH: 400 }\n' },
  'a file outside the project': { '../deploy/k.yaml': deployment(env({ BATCH: '400' })) },
};

describe.each([
  ['as written', (text: string) => text],
  ['with a mark and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
])('%s', (_, saved) => {
  test.each(Object.entries(RAISING))(
    '%s raises the batch, and the fix changes just that number',
    async (_name, written) => {
      const deployed = Object.fromEntries(Object.entries(written).map(([path, text]) => [path, saved(text)]));
      const files = { ...service(), ...prod(deployed) };
      expect(await batchIn(files)).toBe('400');
      expect((await budgetFindings(files, 'prod')).map(({ severity }) => severity)).toEqual(['error']);
      const after = await mended(files, 'prod');
      const size = await batchIn({ ...files, ...after });
      expect(Number(size)).toBeLessThanOrEqual(150);
      const [path] = Object.entries(deployed).find(([, text]) => text.includes('400'))!;
      expect(after).toEqual({ [path]: deployed[path].replace('\uFEFF', '').replace('400', size) });
    },
  );
});

test.each<[string, Files]>([
  ['a ConfigMap that nothing uses', { 'k.yaml': configMap('BATCH: "400"') + deployment() }],
  [
    'a ConfigMap of another namespace',
    {
      'k.yaml':
        configMap('BATCH: "400"', 'settings\n  namespace: a') +
        deployment(FROM_MAP).replace('spec:', '  namespace: b\nspec:'),
    },
  ],
  [
    'a sidecar',
    {
      'k.yaml': `${deployment()}        - name: agent\n          image: agent\n${indented(env({ BATCH: '400' }), 10)}`,
    },
  ],
  ['an init container', { 'k.yaml': deployment('', pod(0).replace('containers', 'initContainers')) }],
  ['a variable in another case', { 'k.yaml': deployment(env({ batch: '400' })) }],
  ['-D after the jar', { 'k.yaml': deployment('command: [java, -jar, a.jar, -DBATCH=400]') }],
  ['a file of another name', { 'k.yaml': configMap(YAML_FILE.replace('application', 'other')) + mount('/config') }],
  [
    'a file of another profile',
    { 'k.yaml': configMap(YAML_FILE.replace('application', 'application-dev')) + mount('/config') },
  ],
  [
    'a value that Helm takes away',
    { 'values.yaml': 'env: { BATCH: 400, A: b }', 'values-prod.yaml': 'env: { BATCH: null }' },
  ],
])('%s changes nothing', async (_, deployed) => {
  expect(await batchIn({ ...service(), ...prod(deployed) })).toBe('20');
});

const SECRET = 'apiVersion: v1\nkind: Secret\nmetadata: { name: keys }\nstringData: { BATCH: "4711" }\n---\n';

test.each<[string, Files]>([
  [
    'a key of a Secret',
    {
      'k.yaml':
        SECRET + deployment('env:\n  - name: BATCH\n    valueFrom: { secretKeyRef: { name: keys, key: BATCH } }'),
    },
  ],
  [
    'a whole Secret',
    { 'k.yaml': SECRET + configMap('BATCH: "400"') + deployment(`${FROM_MAP}\n  - secretRef: { name: keys }`) },
  ],
  [
    'a reference to a Secret',
    {
      'k.yaml':
        SECRET +
        deployment(
          `envFrom: [{ secretRef: { name: keys } }]\n${env({ SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS: '$(BATCH)' })}`,
        ),
    },
  ],
  ["a chart's secrets", { 'values.yaml': 'env:\n  secret: { BATCH: 4711 }' }],
  ['a template in quotes', { 'k.yaml': deployment(env({ BATCH: '{{ .Values.batch }}' })) }],
  ["the shell's variable", { 'compose.yaml': compose('environment: [BATCH]') }],
])('%s is unknown, and never shown', async (_, deployed) => {
  const { consumers, findings } = await reportIn({ ...service(), ...prod(deployed) }, 'prod');
  expect(findings.filter(({ severity }) => severity !== 'information')).toEqual([]);
  expect(consumers.map(({ batchSize }) => batchSize)).toEqual([null]);
  expect(
    consumers[0].headline +
      consumers[0]
        .details()
        .settings.map(({ value }) => value)
        .join(),
  ).not.toContain('4711');
});

test.each<[string, Files]>([
  [
    'a ConfigMap out of sight',
    { 'k.yaml': configMap('BATCH: "400"') + deployment(`${FROM_MAP}\n  - configMapRef: { name: other }`) },
  ],
  ['a fallback', { 'compose.yaml': compose('environment:\n  BATCH: ${SIZE:-400}') }],
  ['a folder that Boot may not search', { 'k.yaml': configMap(YAML_FILE) + mount('/opt') }],
])('%s leaves at most a warning', async (_, deployed) => {
  const findings = await budgetFindings({ ...service(), ...prod(deployed) }, 'prod');
  expect(findings.map(({ severity }) => severity)).toEqual(['warning']);
});

test('a variable chooses the profile, over pollwise.yaml but not over the user', async () => {
  const files = {
    ...service(),
    ...prod({ 'k.yaml': deployment(env({ SPRING_PROFILES_ACTIVE: 'live' })) }),
    [PROPERTIES.replace('.pro', '-live.pro')]: 'BATCH=400',
    [PROPERTIES.replace('.pro', '-dev.pro')]: 'BATCH=900',
  };
  expect((await budgetFindings(files, 'prod')).map(({ alsoAt }) => alsoAt.map(placeOf))).toEqual([
    ['src/main/resources/application-live.properties:1'],
  ]);
  expect(await batchIn({ ...files, 'pollwise.yaml': `${files['pollwise.yaml']}profiles: [dev]` })).toBe('400');
  expect((await openIn(files, 'prod', ['dev']).service.report()).consumers[0].batchSize).toBe(900);
});

test('no half-typed manifest stops the check', async () => {
  const whole = configMap(YAML_FILE) + mount('/config', env({ BATCH: '400' }));
  const { service: checker } = openIn({ ...service(), ...prod({ 'k.yaml': whole }) }, 'prod');
  for (let end = 0; end <= whole.length; end += 7) {
    checker.setText('/project/k.yaml', whole.slice(0, end));
    const { consumers, skipped } = await checker.report();
    expect([consumers.length, skipped.filter(({ internal }) => internal)]).toEqual([1, []]);
  }
});
