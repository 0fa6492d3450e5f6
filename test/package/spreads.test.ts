import { expect, test } from 'vitest';
import { withSharedShapes } from '../../scripts/spreads.mjs';

test('the build marks objects that begin with a spread, and no pattern or text that looks like one', () => {
  const others = 'const { ...rest } = { ...a }; f("{ ...b, c }", `{ ...d, e }`, { f, ...g });';
  expect(withSharedShapes(others)).toBe(others);
  const code = '({ ...{ a: 1, b: 1 }, b: { ...null, c: 2 }, get d() { return this.a; } })';
  const marked = withSharedShapes(code);
  expect(marked.match(/__proto__/g)).toHaveLength(2);
  expect(eval(marked)).toStrictEqual({ a: 1, b: { c: 2 }, d: 1 });
});
