import { describe, expect, test } from 'vitest';
import type { Files } from '../support/check';
import {
  batchIn,
  budgetFindings,
  configMap,
  deployment,
  env,
  openIn,
  prod,
  PROPERTIES,
  reportIn,
  service,
} from './support';

const RAISED = env({ BATCH: '400' });
const two = { ...service('orders', 'orders/'), ...service('stock', 'stock/') };

/** Each budget finding as its group and the scope that its message begins with. */
const scopes = async (files: Files) =>
  (await budgetFindings(files)).map(({ consumers, message }) =>
    `${consumers[0].groupId} ${/^(In|Outside) [^:]*/.exec(message)?.[0] ?? ''}`.trim(),
  );

describe('a file found in the workspace', () => {
  test.each<[string, Files, string]>([
    ['by its image', { 'k8s/a.yaml': deployment(RAISED).replaceAll('name: orders', 'name: a') }, 'k8s'],
    ['by its name', { 'k8s/a.yaml': deployment(RAISED, '', 'orders-service') }, 'k8s'],
    [
      'with its ConfigMap elsewhere',
      {
        'k8s/a.yaml': deployment('envFrom: [configMapRef: { name: settings }]'),
        'b/c.yaml': configMap('BATCH: "400"'),
      },
      'k8s',
    ],
    [
      'by its build',
      { 'ops/compose.yaml': 'services:\n  a: { build: ../orders, environment: [BATCH=400] }' },
      'ops/compose.yaml',
    ],
    [
      'by its Dockerfile',
      { 'compose.yaml': 'services:\n  a:\n    build: { dockerfile: orders/Dockerfile }\n    environment: [BATCH=400]' },
      'compose.yaml',
    ],
    [
      'over the Compose file that it adds to',
      {
        'compose.yaml': 'services:\n  a: { build: orders }',
        'compose.prod.yaml': 'services:\n  a: { environment: [BATCH=400] }',
      },
      'compose.prod.yaml',
    ],
    [
      'by its chart',
      {
        'charts/orders/Chart.yaml': '',
        'charts/orders/values.yaml': 'a: b',
        'charts/orders/values-prod.yaml': 'env: { BATCH: 400 }',
      },
      'charts/orders/values-prod.yaml',
    ],
    ['by its place', { 'orders/.env.production': 'BATCH=400' }, 'orders/.env.production'],
  ])('is tied %s', async (_, files, name) => {
    expect(await scopes({ ...two, ...files })).toEqual([`orders In environment ${name}`]);
    expect(await batchIn({ ...two, ...files }, name)).toBe('400,20');
  });

  test.each<[string, Files]>([
    ['another name', { 'k8s/a.yaml': deployment(RAISED, '', 'payments') }],
    ["a server's image", { 'k8s/a.yaml': deployment(RAISED).replace('shop/orders', 'postgres') }],
    ["another folder's build", { 'compose.yaml': 'services:\n  orders: { build: ./web, environment: [BATCH=400] }' }],
    ['a namesake nearer to it', { 'old/orders/pom.xml': '<project/>', 'old/k8s/a.yaml': deployment(RAISED) }],
    ['a command that does other work', { 'k8s/a.yaml': deployment(`${RAISED}\nargs: [migrate]`) }],
    [
      'two ConfigMaps of its name',
      {
        'k8s/a.yaml': deployment('envFrom: [configMapRef: { name: settings }]'),
        'k8s/b.yaml': configMap('BATCH: "400"'),
        'k8s/c.yaml': configMap('BATCH: "5"'),
      },
    ],
    ['no workload', { 'k8s/a.yaml': configMap('BATCH: "400"', 'orders') }],
    ['an example', { 'orders/.env.example': 'BATCH=400' }],
    ['a place above several services', { '.env.production': 'BATCH=400' }],
    ['environments in pollwise.yaml', { 'k8s/a.yaml': deployment(RAISED), ...prod({ 'b.yaml': deployment() }) }],
  ])('with %s raises nothing', async (_, files) => {
    expect(await scopes({ ...two, ...files })).toEqual([]);
  });

  test('that Kustomize or a chart may override gives a warning', async () => {
    const findings = await budgetFindings({ ...two, 'k8s/a.yaml': deployment(RAISED), 'k8s/kustomization.yaml': '' });
    expect(findings.map(({ severity }) => severity)).toEqual(['warning']);
  });

  test('is offered, and applies once it is chosen', async () => {
    const files = {
      ...service(),
      'k8s/a.yaml': deployment(RAISED, '', 'payments'),
      'compose.yaml': 'services:\n  k: { image: apache/kafka }',
    };
    const { service: checker } = openIn(files);
    await checker.report();
    expect(checker.environments.list()).toEqual([{ name: 'k8s', isDeclared: false, consumers: 1, faults: [] }]);
    expect([await scopes(files), await batchIn(files, 'k8s')]).toEqual([[], '400']);
  });
});

describe('in pollwise.yaml', () => {
  test('a workload of no known name is tied only where there is one service', async () => {
    const files = prod({ 'k.yaml': deployment(RAISED, '', 'payments') });
    expect([await batchIn({ ...service(), ...files }), await batchIn({ ...two, ...files })]).toEqual(['400', '20,20']);
    expect(await batchIn({ ...service(), ...files, 'payments/pom.xml': '<project/>' })).toBe('20');
  });

  test('files can be given to a service, by folder and by glob', async () => {
    const files = { ...two, '../ops/x/k.yaml': deployment(RAISED, '', 'payments') };
    for (const path of ['../ops', '../ops/**/*.yaml', '/ops/x/k.yaml'])
      expect(await batchIn({ ...files, 'pollwise.yaml': `environments:\n  prod:\n    stock: ["${path}"]` })).toBe(
        '20,400',
      );
  });

  test('the lens names the environment, or says that it does not run the consumer', async () => {
    const { consumers } = await reportIn({ ...two, ...prod({ 'k.yaml': deployment(RAISED) }) }, 'prod');
    expect(consumers.map(({ headline }) => headline.split(' · ').slice(0, 3).join(' · '))).toEqual([
      'orders · in prod · 400 records in 300 s',
      'stock · not found in prod · 20 records in 300 s (assumed)',
    ]);
  });

  test.each([
    [20, '400', '20', ['orders In environment prod']],
    [500, '', '', ['orders']],
    [500, '20', '', ['orders In environment staging, but not prod']],
    [500, '20', '20', ['orders Outside environments prod, staging']],
  ])('with none chosen, %i, "%s" in prod and "%s" in staging is %j', async (own, inProd, inStaging, expected) => {
    const files = {
      ...service(),
      [PROPERTIES]: `spring.kafka.consumer.max-poll-records=${own}`,
      'pollwise.yaml': 'environments: { prod: a.yaml, staging: b.yaml }',
      'a.yaml': deployment(inProd && env({ SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS: inProd })),
      'b.yaml': deployment(inStaging && env({ SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS: inStaging })),
    };
    expect(await scopes(files)).toEqual(expected);
  });

  test.each<[string, Files, RegExp]>([
    ['a missing file', {}, /"k.yaml": it does not exist/],
    [
      'a template',
      { 'k.yaml': deployment('{{- with .Values.env }}\nenv: {{ toYaml . }}\n{{- end }}') },
      /Line 12: It is a template, not YAML.*helm template/,
    ],
    ['a template that parses', { 'k.yaml': deployment('tty: {{ .Values.tty }}') }, /It is a template/],
    ['tabs', { 'k.yaml': deployment().replace('  name', '\tname') }, /Line 4: .*tabs/],
    ['a patch', { 'k.yaml': deployment(RAISED).replace(/image: .*/, '') }, /no image, as in a patch/],
    ['an empty file', { 'k.yaml': '' }, /It is empty/],
    ['some other file', { 'k.yaml': 'a: b' }, /no Kubernetes manifest/],
  ])('%s is named, and the rest is checked', async (_, files, message) => {
    const { service: checker } = openIn(
      { ...service(), 'pollwise.yaml': 'environments: { prod: k.yaml }', ...files },
      'prod',
    );
    const { findings, consumers } = await checker.report();
    expect(findings.filter(({ rule }) => rule === 'invalid-directive').map((each) => each.message)).toEqual([
      expect.stringMatching(message),
    ]);
    expect(checker.environments.faults().messages).toEqual([expect.stringMatching(message)]);
    expect(consumers.map(({ batchSize }) => batchSize)).toEqual([20]);
  });

  test('an unknown environment gets the nearest name', () => {
    const { service: checker } = openIn({ ...service(), ...prod({ 'k.yaml': deployment() }) }, 'prd');
    expect(checker.environments.faults().messages).toEqual(['Unknown environment "prd". Did you mean "prod"?']);
  });
});

test('a file outside the project is followed as it is edited, and the planner writes to it', async () => {
  const { host, service: checker } = openIn({ ...service(), ...prod({ '../ops/k.yaml': deployment(RAISED) }) }, 'prod');
  const consumer = async () => (await checker.report()).consumers[0];
  const { preview } = checker.propose(await consumer(), { records: 70 })!;
  expect(preview.hunks.map(({ file, after }) => [file, after.join().trim()])).toEqual([
    ['../ops/k.yaml', "value: '70'"],
  ]);
  expect((await consumer()).batchSize).toBe(400);
  expect(checker.environments.unwatched()).toEqual([{ folder: '/ops', isDeep: false }]);

  checker.setTextOutside('/ops/k.yaml', deployment(env({ BATCH: '7' })));
  expect((await consumer()).batchSize).toBe(7);
  checker.setTextOutside('/ops/k.yaml', undefined);
  host.files.delete('/ops/k.yaml');
  checker.changedOutside('/ops');
  expect((await consumer()).batchSize).toBe(20);
});

test("an edit to one service's manifest redoes no other service", async () => {
  const { service: checker } = openIn({
    ...two,
    'a/k.yaml': deployment(RAISED),
    'b/k.yaml': deployment(RAISED, '', 'stock'),
  });
  const before = await checker.report();
  checker.setText('/project/a/k.yaml', deployment());
  const after = await checker.report();
  expect(after.consumers.map((each, at) => each === before.consumers[at])).toEqual([false, true]);
});

test.each<[string, Files, RegExp | undefined]>([
  ['a pod', { 'k.yaml': deployment() }, /30 s by default/],
  [
    'a pod with a hook',
    {
      'k.yaml': deployment(
        'lifecycle: { preStop: { exec: { command: [/bin/sh, -c, sleep 15] } } }',
        'terminationGracePeriodSeconds: 25',
      ),
    },
    /25 s, less 15 s of preStop/,
  ],
  ['a Compose service', { 'c.yaml': 'services: { a: { build: . } }' }, /10 s by default/],
  ['a patient one', { 'c.yaml': 'services: { a: { build: ., stop_grace_period: 0m12s500ms } }' }, /12.5 s/],
  ['a chart, whose templates may set it,', { 'values.yaml': 'env: { A: b }' }, undefined],
])('%s has its time to stop', async (_, files, limit) => {
  const { findings } = await reportIn(
    { ...service(), [PROPERTIES]: 'spring.kafka.consumer.max-poll-records=90', ...prod(files) },
    'prod',
  );
  const messages = findings.filter(({ rule }) => rule === 'shutdown-budget').map(({ message }) => message);
  expect(messages).toEqual(limit ? [expect.stringMatching(limit)] : []);
});

test.each([
  ['maildev/maildev', null],
  ['axllent/mailpit:v1', null],
  ['shop/backend', 'compose.yaml'],
])('a chosen Compose file with only %s beside its servers runs the consumer in %s', async (image, environment) => {
  const compose = `services:\n  db: { image: postgres }\n  other: { image: '${image}' }\n`;
  const { consumers } = await reportIn({ ...service(), 'compose.yaml': compose }, 'compose.yaml');
  expect(consumers[0].environment).toBe(environment);
});
