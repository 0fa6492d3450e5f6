import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { mountedAt } from '../../server/src/config/deployments/kubernetes';
import { partsOf } from '../../server/src/config/deployments/part';
import { Source, textOf } from '../../server/src/text/source';

const word = fc.stringMatching(/^[a-z][a-z\d]{0,8}$/);

test('however a file is written into a ConfigMap, an entry that can be edited points at its own value', () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.tuple(word, word), { minLength: 1, selector: ([key]) => key }),
      fc.constantFrom('BLOCK_LITERAL', 'BLOCK_FOLDED', 'QUOTE_DOUBLE', 'QUOTE_SINGLE'),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\n', '# 说明\n\n'),
      (pairs, defaultStringType, lineEnd, head) => {
        const file = head + pairs.map(([key, value]) => `${key}=${value}\n`).join('');
        const text = stringify({ data: { file } }, { defaultStringType, defaultKeyType: 'PLAIN' });
        const part = partsOf(new Source('/k.yaml', text.replaceAll('\n', lineEnd))).documents[0].at('data', 'file');
        const { entries } = mountedAt('/config/application.properties', part, part.site).read()!.documents[0];
        expect(entries.map(({ key, value }) => [key, value])).toEqual(pairs);
        for (const { key, value, site, derived } of entries) {
          if (defaultStringType === 'BLOCK_LITERAL') expect(derived).toBeUndefined();
          if (!derived) expect(textOf({ ...site, start: site.start - key.length - 1 })).toBe(`${key}=${value}`);
        }
      },
    ),
    { seed: 8, numRuns: 200 },
  );
});
