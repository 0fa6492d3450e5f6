import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { deployment, env, service } from '../environments/support';
import { checkJson, folderWith, pollwise, under } from './harness';

const SETTINGS = 'environments:\n  prod: [../ops]\n  lost: [gone.yaml]\n';

const project = () =>
  folderWith({
    ...under('app', { ...service(), 'pollwise.yaml': SETTINGS }),
    'ops/prod.yaml': deployment(env({ BATCH: '400' })),
  });

test('--environment checks with files outside the project, and --fix --unsafe mends them', () => {
  const folder = project();
  expect(checkJson(`${folder}/app`, '--environment', 'prod').consumers).toMatchObject([
    { batchSize: 400, environment: 'prod' },
  ]);
  expect(pollwise(`${folder}/app`, 'check', '--environment', 'prod', '--fix', '--unsafe').status).toBe(0);
  expect(Number(/value: '(\d+)'/.exec(readFileSync(`${folder}/ops/prod.yaml`, 'utf8'))?.[1])).toBeLessThanOrEqual(150);
});

test.each([
  ['prd', 'Unknown environment "prd". Did you mean "prod"?'],
  ['lost', 'Environment "lost" cannot use "gone.yaml": it does not exist'],
])('--environment %s cannot run, and changes nothing', (name, message) => {
  const folder = `${project()}/app`;
  const { status, stdout, stderr } = pollwise(folder, 'check', '--environment', name, '--fix');
  expect([status, stdout, stderr]).toEqual([2, '', expect.stringContaining(message)]);
  expect(readFileSync(`${folder}/pollwise.yaml`, 'utf8')).toBe(SETTINGS);
});

test('a ConfigMap that the environment lacks is named', () => {
  const folder = folderWith({ ...service(), 'k8s/a.yaml': deployment('envFrom: [configMapRef: { name: tuning }]') });
  const { status, stderr } = pollwise(folder, 'check', '--environment', 'k8s');
  expect([status, stderr]).toEqual([0, expect.stringContaining('k8s/a.yaml refers to "tuning"')]);
});

const secret = (value: string) =>
  `apiVersion: v1\nkind: Secret\nmetadata: { name: keys }\nstringData:\n  P: ${value}\n`;
const AT_FAULT = '-Dspring.kafka.consumer.max-poll-records=lots';

test('a report shows no password that stands beside a fault, or that is one', () => {
  const manifests = [
    deployment(env({ JAVA_OPTS: `-Ddb.password=hunter2 ${AT_FAULT}` })),
    deployment(env({ JAVA_OPTS: `${AT_FAULT} -Ddb.url=postgres://app:hunter2@db` })),
    deployment(env({ JAVA_OPTS: `-Xmx1g ${AT_FAULT}` })),
    ...['*hunter2', '|hunter2', '!hunter2!x', '!hunter2!', '"\\Uhunter2"', '"a"hunter2'].map(secret),
  ];
  const folder = folderWith({
    ...service(),
    ...Object.fromEntries(manifests.map((text, at) => [`ops/${at}.yaml`, text])),
    'pollwise.yaml': `environments:\n${manifests.map((_, at) => `  e${at}: [ops/${at}.yaml]\n`).join('')}`,
  });
  const { stdout, stderr } = pollwise(folder, 'check');
  for (const at of manifests.keys()) expect(stdout).toContain(`ops/${at}.yaml`);
  expect(stdout).toContain(`-Xmx1g ${AT_FAULT}`);
  expect(stdout + stderr).not.toContain('hunter');
});
