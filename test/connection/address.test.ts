import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressMapper, formatAddress, parseAddresses } from '../../server/src/lag/connection/address';
import { Failure } from '../../server/src/lag/failure';

const seeded = { seed: 4, numRuns: 300 };
const tidy = (text: string) => parseAddresses(text).map(formatAddress);

test.each([
  ['', []],
  [' a:1 ,b_2.example:2,\tSASL_SSL://c:3/ ,', ['a:1', 'b_2.example:2', 'c:3']],
  ['[::1]:9092 PLAINTEXT://[fe80::1%eth0]:1', ['[::1]:9092', '[fe80::1%eth0]:1']],
])('reads %j', (text, addresses) => {
  expect(tidy(text)).toEqual(addresses);
});

test.each([
  ['localhost', 'has no port'],
  ['localhost:', 'has no port'],
  ['a:0', 'from 1 to 65535'],
  ['a:65536', 'from 1 to 65535'],
  ['a:9O92', 'from 1 to 65535'],
  [':9092', 'not a host and a port'],
  ['::1:9092', 'not a host and a port'],
  ['kafka://user:hunter2@a:1', 'The address "…@a:1"'],
])('refuses %j', (text, words) => {
  expect(() => parseAddresses(text)).toThrow(words);
});

test('reads what it writes', () => {
  const address = fc.record({
    host: fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()),
    port: fc.integer({ min: 1, max: 65535 }),
  });
  fc.assert(
    fc.property(fc.array(address), fc.constantFrom(',', ' ', ', '), (addresses, separator) => {
      expect(parseAddresses(addresses.map(formatAddress).join(separator))).toEqual(addresses);
    }),
    seeded,
  );
});

test('reads any text, or refuses it with a failure', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a1:[], /@.') }), (text) => {
      try {
        expect(tidy(tidy(text).join())).toEqual(tidy(text));
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
    }),
    seeded,
  );
});

test.each([
  ['kafka:9092', 'localhost:19092'],
  ['KAFKA:9093', '[::1]:9093'],
  ['other:9092', 'near:1'],
  ['localhost:19092', 'localhost:19092'],
  ['constructor:1', 'constructor:1'],
])('maps %s to %s', (from, to) => {
  const map = addressMapper({ kafka: '[::1]', 'kafka:9092': 'localhost:19092', other: 'near:1', near: 'far' });
  expect(formatAddress(map(parseAddresses(from)[0]))).toBe(to);
});
