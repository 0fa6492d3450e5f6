import { expect, test } from 'vitest';
import { readProjectSettings } from '../../server/src/config/project-settings';
import { Source } from '../../server/src/text/source';
import { RULES, spots } from './support';

const settingsOf = (text) => readProjectSettings(new Source('/pollwise.yaml', text), RULES);

test.each([undefined, '', '# nothing\n', 'rules:\nlatency:\nprofiles: []'])('%j gives the defaults', (text) => {
  const settings = text === undefined ? readProjectSettings(undefined, RULES) : settingsOf(text);
  const none = new Map();
  expect(settings).toEqual({
    safetyFactor: 2,
    groupLatency: none,
    environments: none,
    prometheus: { window: '1d', labels: {}, exporterLabels: {}, selectors: none, queries: none },
    callLatency: none,
    rules: none,
    exclude: [],
    mistakes: [],
  });
});

test('reads every setting, in any usual spelling', () => {
  const settings = settingsOf(`
safety_factor: 1.5
profiles: prod
latency:
  groups: { com.acme.billing: 1.85s }
  calls: { LedgerClient.post: "1.8 s" }
rules: { poll-budget: warn, blockingCall: false, missing-idempotency: Info }
exclude: ["legacy/**"]
environments:
  prod: [k8s/prod.yaml]`);
  expect(settings).toMatchObject({ safetyFactor: 1.5, profiles: ['prod'], exclude: ['legacy/**'], mistakes: [] });
  expect(settings.groupLatency.get('com.acme.billing').ms).toBe(1850);
  expect(settings.callLatency.get('LedgerClient.post').ms).toBe(1800);
  expect([...settings.rules.values()]).toEqual(['warning', 'off', 'information']);
});

test.each([
  ['safetyFacter: 3', 'safetyFacter', 'Did you mean "safetyFactor"?'],
  ['constructor: 3', 'constructor', 'Use one of: safetyFactor, profiles'],
  ['safetyFactor: 0.5', '0.5', 'at least 1'],
  ['safetyFactor:', 'safetyFactor', 'at least 1'],
  ['latency: 2s', '2s', 'groups: { billing: 1.85s }'],
  ['latency: { group: {} }', 'group', 'Did you mean "groups"?'],
  ['latency: { groups: { a: 1850 } }', '1850', 'write 1850ms'],
  ['latency: { calls: { A: { b: 1s } } }', '{ b: 1s }', 'LedgerClient.post: 1.8s'],
  ['rules: { pol-budget: off }', 'pol-budget', 'Did you mean "poll-budget"?'],
  ['rules: { poll-budget: loud }', 'loud', 'off, error, warning, information'],
  ['rules: [poll-budget]', '[poll-budget]', 'blocking-call: off'],
  ['profiles: { a: b }', '{ a: b }', '[prod]'],
  ['profiles: **/old', '**/old', 'put it in quotes'],
  ['rules:\n\tpoll-budget: off', '\t', 'tabs'],
])('%j is a mistake, and the rest applies', (text, spot, advice) => {
  const { mistakes, exclude } = settingsOf(`exclude: old\n${text}`);
  expect(spots(mistakes)[0]).toEqual([spot, expect.stringContaining(advice)]);
  expect(exclude).toEqual(['old']);
});
