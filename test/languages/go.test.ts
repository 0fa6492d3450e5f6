import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDuration } from '../../server/src/languages/go/durations';
import { lowerGo } from '../../server/src/languages/go/lower';
import { Grammars } from '../../server/src/languages/syntax';
import { functionsOf, isStatement, nodesIn } from '../../server/src/program/walk';
import { Source } from '../../server/src/text/source';
import { MARK, sarama, SAVE } from '../support/go';
import { grammarFolder } from '../support/grammars';

const grammars = await Grammars.start(grammarFolder);

function lower(text: string) {
  const source = new Source('/project/main.go', text);
  return lowerGo(grammars.parse('go', source), source);
}

/** The control flow of a function that returns an error, in order. */
function flowOf(body: string) {
  const [fn] = functionsOf(lower(`package main\nfunc f() error {\n${body}\n}`));
  const statements = nodesIn(fn.body).filter(isStatement);
  return statements
    .flatMap((stmt) =>
      stmt.kind === 'exit' ? stmt.how : /^(try|if|loop|each|switch)$/.test(stmt.kind) ? stmt.kind : [],
    )
    .join(' ');
}

test.each([
  ['if err := g(); err != nil { return err }', ''],
  ['x, err := g()\nif err != nil { log.Fatal(err) }', ''],
  ['if err := g(); err != nil { log.Print(err) }', 'try'],
  ['if err := g(); err != nil { log.Print(err); return fmt.Errorf("g: %w", err) }', 'try throw'],
  ['err := g()\nif errors.Is(err, io.EOF) { return nil }\nif err != nil { return err }', 'try if return throw'],
  ['err := g()\nif err != nil { log.Print(err) }\nreturn err', 'if try return'],
  ['err := g()\nif errors.Is(err, sql.ErrNoRows) { h() }', 'if'],
  ['for { if err := g(); err == nil { h() } else { log.Print(err) } }', 'loop try continue'],
  ['defer flush()\ng()', 'try'],
  ['defer cancel()\ng()', ''],
  ['for range 3 { g() }', 'loop'],
  ['for { select { case <-a: break\ncase <-b: g() } }', 'loop switch if break'],
  ['out:\nfor { select { case <-a: break out\ndefault: g() } }', 'loop if break'],
])('%s', (body, flow) => expect(flowOf(body)).toBe(flow));

test('an import is known by its usual name', () => {
  const paths = ['net/http', 'github.com/redis/go-redis/v9', 'github.com/segmentio/kafka-go', 'gopkg.in/yaml.v3'];
  const { imports } = lower(`package main\nimport (\n${paths.map((path) => `"${path}"\n`).join('')}k "a/b"\n)`);
  expect(imports.map(({ local }) => local)).toEqual(['http', 'redis', 'kafka', 'yaml', 'k']);
});

test('with any piece left out, all that is lowered lies in the file', () => {
  const text = sarama(`${SAVE}\nswitch x := m.(type) {\ncase *T:\n\tgo f([]T{{A: x}})\n}\n${MARK}`)['main.go'];
  const property = fc.property(fc.nat(text.length), fc.nat(60), (start, length) => {
    const { main, source } = lower(text.slice(0, start) + text.slice(start + length));
    expect(nodesIn(main.body).filter((node) => node.start > node.end || node.end > source.text.length)).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});

test('a duration is the sum of its parts, each with a unit', () => {
  const property = fc.property(fc.nat(99), fc.nat(99), fc.nat(999), (m, s, ms) => {
    expect(parseDuration(`${m}m${s}s${ms}ms`)).toBe(((m * 60 + s) * 1000 + ms) * 1e6);
    expect(parseDuration(`${m}m${s}`)).toBeUndefined();
  });
  fc.assert(property, { seed: 7 });
});
