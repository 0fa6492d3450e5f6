import { expect, test } from 'vitest';
import { lowerCSharp } from '../../server/src/languages/csharp/lower';
import { Grammars } from '../../server/src/languages/syntax';
import { nodesIn } from '../../server/src/program/walk';
import { Source, textOf } from '../../server/src/text/source';
import { grammarFolder } from '../support/grammars';

const grammars = await Grammars.start(grammarFolder);

function lower(text: string) {
  const source = new Source('/project/A.cs', text);
  return lowerCSharp(grammars.parse('c_sharp', source), source);
}

const valueOf = (text: string) => lower(`class A { object x = ${text}; }`).types[0].fields[0].init;

test.each([
  ['300_000L', 300000],
  ['0x1F', 31],
  ['0b101', 5],
  ['1.5e3f', 1500],
  ['2m', 2],
  ["'\\n'", '\n'],
  ['"a\\t\\u4e2d"', 'a\t中'],
  ['@"a\\""b"', 'a\\"b'],
  ['"""a "b" c"""', 'a "b" c'],
  ['"""\r\n    a\r\n      b\r\n    """', 'a\n  b'],
  ['nameof(Shop.Order)', 'Order'],
  ['true', true],
])('the literal %j', (text, value) => expect(valueOf(text)).toMatchObject({ kind: 'literal', value }));

test('an interpolated string joins its parts', () => {
  expect(valueOf('$"{{a\\t{b,3:N}"')).toMatchObject({ operator: 'concat', operands: expect.any(Array) });
  const parts = nodesIn([valueOf('$"{{a\\t{b,3:N}"')]).slice(1);
  expect(parts.map((part) => (part.kind === 'literal' ? part.value : `<${textOf(part)}>`)).join('')).toBe('{a\t<b>');
});

test.each([
  ['a is null || b', { operator: '||', operands: [{ operator: '==' }, { name: 'b' }] }],
  [
    'a is not null && b || c',
    { operator: '||', operands: [{ operator: '&&', operands: [{ operator: '!' }, { name: 'b' }] }, { name: 'c' }] },
  ],
  ['a is null ? b : c', { kind: 'conditional', test: { operator: '==' }, then: { name: 'b' } }],
  ['a switch { 1 => b, _ => c }', { kind: 'conditional', then: { name: 'b' }, otherwise: { name: 'c' } }],
  [
    'a?.B!.C<int>(d: 1)',
    { callee: { name: 'C', object: { name: 'B' } }, typeArgs: [{ name: 'int' }], args: [{ named: true }] },
  ],
  ['this.a ?? throw new E()', { kind: 'member', object: { kind: 'this' } }],
  ['F().ConfigureAwait(false).GetAwaiter().GetResult()', { kind: 'await', value: { callee: { name: 'F' } } }],
  ['new { A = 1, b.C }', { entries: [{ key: { value: 'A' } }, { key: { value: 'C' } }] }],
])('the expression %s', (text, form) => expect(valueOf(text)).toMatchObject(form));

test('declarations', () => {
  const unit = lower(`using A.B; using C = D.E; namespace F { namespace G {
    public class H<T>(int size) : Base(size), IFace { const int Most = 1; public string Name => "h";
      async Task<Order> Load(string id, params int[] rest) => null; } } }`);
  expect(unit.namespace).toBe('F.G');
  expect(unit.imports).toMatchObject([
    { from: 'A.B', name: '*' },
    { from: 'D', name: 'E', local: 'C' },
  ]);
  expect(unit.types[0]).toMatchObject({
    supertypes: [{ name: 'Base' }, { name: 'IFace' }],
    fields: [{ name: 'size' }, { name: 'Most', static: true, final: true }, { name: 'Name', init: { value: 'h' } }],
    methods: [
      {
        name: 'Load',
        async: true,
        private: true,
        variadic: true,
        returns: { name: 'Order' },
        params: [{ name: 'id' }, { name: 'rest' }],
      },
      { kind: 'constructor', params: [{ name: 'size' }] },
    ],
  });
});

test('syntax newer than the grammar leaves the rest readable', () => {
  const { types } = lower('class A { void B() { c ~> d; } }\nclass E { void F() { G(); } }');
  expect(types.flatMap(({ methods }) => methods.map(({ name }) => name))).toEqual(['B', 'F']);
});
