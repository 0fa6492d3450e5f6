import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkAll } from '../support/check';
import { dedent } from '../support/python';

/** The group that a consumer is seen to have, where `code` gives `group` its value. */
async function groupAfter(code: string) {
  const body = `${dedent(code)}for m in KafkaConsumer("t", group_id=group):\n    print(m)\n`;
  const main = `def main():\n${body.replace(/^(?=.)/gm, '    ')}`;
  const { consumers } = await checkAll({ 'a.py': `import os\nfrom kafka import KafkaConsumer\n${main}` });
  return consumers.map(({ groupId }) => groupId);
}

test.each([
  ['strings', `name = "b"\ngroup = f"a-{name}{{}}" '\\x41' r"\\n"`, 'a-b{}A\\n'],
  ['formats', 'group = "%s-%d" % ("a", 1) + "{}{x}".format("b", x="c")', 'a-1bc'],
  ['a tuple', 'def pair():\n    return 1, "a"\n_, group = pair()', 'a'],
  ['a swap', 'other, group = "a", "b"\nother, group = group, other', 'a'],
  ['a chain', 'other = group = "a"', 'a'],
  ['a variable outlasts its block', 'with open("f") as file:\n    group = "a"', 'a'],
  ['both arms', 'if ready():\n    group = "a"\nelse:\n    group = "a"', 'a'],
  ['arms that differ', 'if ready():\n    group = "a"\nelse:\n    group = "b"', null],
  [
    'named and collected arguments',
    'def f(a, *rest, b="x", **more):\n    return a + rest[0] + b + more["c"]\ngroup = f("1", "2", c="4", b="3")',
    '1234',
  ],
  ['arguments that may be anything', 'def f(b="x"):\n    return b\ngroup = f(**unseen())', null],
  [
    'a dict that is passed through',
    'def f(c):\n    c.setdefault("g", "a")\n    return c\nc = {}\nc = f(c)\ngroup = (c | {"h": 1}).get("g")',
    'a',
  ],
  ['an empty list may be false', 'names = []\ngroup = "a" if names else "b"', null],
  ['a fallback', 'group = os.environ.get("G") or "a"', 'a'],
  ['an assignment in a test', 'if group := "a":\n    pass', 'a'],
  [
    'a dataclass',
    '@dataclass\nclass C:\n    a: str\n    b: str = field(default="y")\nc = C(a="x")\ngroup = c.a + c.b',
    'xy',
  ],
  ['a property', 'class C:\n    A = "a"\n    @property\n    def g(self):\n        return self.A\ngroup = C().g', 'a'],
  [
    'a property that reads itself',
    'class C:\n    parent: "C"\n    @property\n    def g(self):\n        return self.parent.g\ngroup = C().g',
    null,
  ],
  ['an enum', 'class G(str, Enum):\n    A = "a"\ngroup = G.A.value', 'a'],
])('%s', async (_, code, group) => expect(await groupAfter(code)).toEqual([group]));

const WHOLE = dedent(`
  from aiokafka import AIOKafkaConsumer
  @tag(1)
  class Worker(Base, metaclass=Meta):
      limit: "int | None" = 5
      async def run(self, a, /, *b, c: list[int] = (), **d):
          async with AIOKafkaConsumer(*b, group_id=f"{a!r:>{c}}", **d) as consumer, other():
              async for m in consumer:
                  match m.value:
                      case [x, *y] if x: yield from {k: v for k, v in y if k}
                      case _: del d[a], b
                  try: [x, (y, *z)] = m[1:2]
                  except (A, B) as e: raise C from e
                  else: continue
                  finally: print(lambda q=1: not q in d)`);

test('no cut of a file makes the check fail', async () => {
  const property = fc.asyncProperty(fc.nat(WHOLE.length), fc.nat(30), async (start, length) => {
    await checkAll({ 'a.py': WHOLE.slice(0, start) + WHOLE.slice(start + length) });
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});
