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
