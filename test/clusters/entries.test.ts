import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readEntries, rewritten } from '../../client/src/clusters/entries';
import { foundClusters } from '../../client/src/clusters/found';

const good = { name: 'prod', bootstrapServers: ['a:1'] };
const ofUser = (user: unknown) => readEntries({ user, workspace: undefined });

test("lists both scopes, and a workspace cannot take the name of a user's cluster", () => {
  const entries = readEntries({ user: [good], workspace: [{ ...good, bootstrapServers: ['b:2'] }] });
  expect(entries.map(({ name, scope, settings }) => [name, scope, settings])).toEqual([
    ['prod', 'user', { bootstrapServers: ['a:1'] }],
    ['prod (2)', 'workspace', { bootstrapServers: ['b:2'] }],
  ]);
});

test.each([
  [{ name: 'x' }, '"bootstrapServers" is missing'],
  [{ ...good, bootstrapServers: 'a:1' }, '"bootstrapServers" must be a list of addresses'],
  [{ ...good, bootstrapServers: [] }, '"bootstrapServers" must not be empty'],
  [{ ...good, bootstrapServers: ['a:1', 'me:hunter2@b'] }, '"bootstrapServers.1" must be host:port'],
  [{ ...good, tls: true }, '"tls" must be an object'],
  [{ ...good, ssl: {} }, '"ssl" is not a setting'],
  [{ ...good, sasl: { mechanism: 'hunter2' } }, '"sasl.mechanism" must be PLAIN, SCRAM'],
  [{ ...good, sasl: { mechanism: 'PLAIN' } }, '"sasl.username" is missing'],
  [{ ...good, sasl: { mechanism: 'PLAIN', username: 'me', password: 'hunter2' } }, '"sasl.password" does not belong'],
  [{ ...good, addressMap: { 'a:1': 'b:port' } }, '"addressMap" must map'],
  ['hunter2', 'each entry must be an object'],
  [null, 'each entry must be an object'],
])('%j marks only its own row, and quotes no value', (bad, expected) => {
  const [first, second] = ofUser([bad, { ...good, name: 'other' }]);
  expect(first.settings).toBeUndefined();
  expect(first.problem).toContain(expected);
  expect(first.problem).not.toContain('hunter2');
  expect(second).toMatchObject({ name: 'other', settings: { bootstrapServers: ['a:1'] } });
});

test('a lone entry in place of the list is listed and kept', () => {
  expect(ofUser(good)).toMatchObject([{ name: 'prod' }]);
  expect(rewritten(good, undefined, { name: 'new' })).toEqual([good, { name: 'new' }]);
});

test('whatever the list holds, each entry has a row of its own, and a rewrite touches one entry', () => {
  const lists = fc.array(fc.oneof(fc.jsonValue(), fc.constant(good)), { minLength: 1 });
  fc.assert(
    fc.property(lists, fc.nat(), (list, at) => {
      const entries = ofUser(list);
      expect(new Set(entries.map(({ name }) => name)).size).toBe(list.length);
      const [old, next] = [entries[at % list.length], { name: 'next' }];
      const texts = (all: unknown[]) => all.map((each) => JSON.stringify(each)).sort();
      expect(rewritten(list, undefined, next)).toEqual([...list, next]);
      expect(texts([...rewritten(list, old, undefined), old.raw])).toEqual(texts(list));
      expect(texts([...rewritten(list, old, next), old.raw])).toEqual(texts([...list, next]));
    }),
    { seed: 1 },
  );
});

describe('the clusters found in a workspace', () => {
  const named = (servers: string, groupId: string | null, profile: string | null = null) => ({
    bootstrapServers: servers.split(','),
    groupId,
    profile,
  });

  test('are offered once each, those of other profiles last', () => {
    const all = [
      named('p:1', 'a', 'prod'),
      named('x:1,y:1', 'a', 'dev'),
      named('y:1,x:1', 'b'),
      named('p:1', null, 'eu'),
    ];
    expect(foundClusters(all, [])).toEqual([
      { addresses: ['x:1', 'y:1'], groups: ['a', 'b'], profiles: [] },
      { addresses: ['p:1'], groups: ['a'], profiles: ['prod', 'eu'] },
    ]);
  });

  test('leave out what is listed already, or is no address', () => {
    expect(foundClusters([named('a:1,b:1', 'g'), named('c:99999', 'g')], ofUser([good, 'broken']))).toEqual([]);
  });
});
