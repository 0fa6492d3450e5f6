import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lowerJava } from '../../server/src/languages/java/lower';
import { parseJava } from '../../server/src/languages/java/parse';
import { Grammars } from '../../server/src/languages/syntax';
import type { Unit } from '../../server/src/program/form';
import { assignmentsIn, callsNamed, functionAround, methodsOf, nameOf, typesOf } from '../../server/src/program/walk';
import { Source } from '../../server/src/text/source';
import { grammarFolder } from '../support/grammars';

const grammars = await Grammars.start(grammarFolder);
const sourceOf = (text: string) => new Source('/project/A.java', text);
const inParts = (source: Source) => lowerJava(parseJava(grammars, source), source);
const atOnce = (source: Source) => lowerJava(grammars.parse('java', source), source);

const LEFT_OUT = ['source', 'owner', 'outer', 'deferred'];

function plain(value: unknown): unknown {
  if (Array.isArray(value) || value instanceof Map) return [...value].map(plain);
  if (typeof value !== 'object' || value === null) return value;
  const keys = [...Object.keys(value), ...('deferred' in value ? ['body'] : [])].filter(
    (key) => !LEFT_OUT.includes(key),
  );
  return Object.fromEntries(keys.map((key) => [key, plain(Reflect.get(value, key))]));
}

const formOf = (unit: Unit) => plain([unit.namespace, unit.imports, unit.comments, unit.types, typesOf(unit).length]);
const deferredIn = (text: string) =>
  methodsOf(inParts(sourceOf(text))).flatMap(({ name, deferred }) => (deferred ? name : []));

const AWKWARD = `package a.b;
import java.util.*;
import static java.util.Map.Entry.comparingByKey;
import a.b.c.D; // import x.y.Z;
/* import q.r.S; } */
/** 说明 😀 { */
class A {
  int n, m;
  Runnable field = new Runnable() { public void run() { go(); } };
  A() { this(1); }
  A(int n) { if (n > 0) { this.n = n; } else if (m > 0) { n = m; } }
  void quotes() throws java.io.IOException, X { log("}\\"", '}', '\\'', "", """
    } "" \\""" // {
    """); /* } */ n++; }
  int old()[] { (m) = 1; return null; }
  int divides() { return size() / 2 + (n) / 2; }
  void remarks() /* c */ { ++this.n; }
  void anonymous() { run(new Thread(() -> { a(); }) { }); }
  void generic() { run(new java.util.ArrayList<String>() /* c */ { { add("a"); } }); }
  void lowerCase() { run(new task() { }); }
  void local() { record R(int x) { } }
  void localGeneric() { interface I<T> { } }
  void pattern(Object o) { if (o instanceof String s) n /* c */ >>>= 1; }
  enum E { ONE(1) { void f() { g(); } }, TWO(2); E(int i) { } void f() { } }
  record P(int x) { P { check(x); } int twice() { return 2 * x; } }
}
`;

describe('Java whose bodies are parsed on demand', () => {
  const fixtures = execFileSync('git', ['ls-files', '*.java'], { encoding: 'utf8' }).trim().split('\n');
  const texts = [
    AWKWARD,
    AWKWARD.replace(/.*lowerCase.*/, ''),
    '/* all */',
    ...fixtures.map((path) => readFileSync(path, 'utf8')),
  ];

  it.each(['\n', '\r\n', '\r'])('has the form that it has when parsed at once, with line ends of %j', (end) => {
    for (const source of texts.map((text) => sourceOf(text.replaceAll('\n', end))))
      expect(formOf(inParts(source))).toEqual(formOf(atOnce(source)));
  });

  it('puts off only the bodies that declare no type', () => {
    expect(deferredIn(texts[1])).toEqual(['quotes', 'old', 'pattern', 'f', 'twice', 'run', 'f']);
    expect(deferredIn('class A { void f() { g(); } void h() { g( } }')).toEqual([]);
  });

  it('owns up to every name that a body assigns', () => {
    const claims = texts
      .flatMap((text) => methodsOf(inParts(sourceOf(text))))
      .flatMap(({ deferred, body }) =>
        assignmentsIn(body ?? []).flatMap(({ target }) => {
          const name = nameOf(target);
          return deferred && name ? deferred.mayAssign(name) : [];
        }),
      );
    expect(new Set(claims)).toEqual(new Set([true]));
  });

  it('mends a half-typed body as it would the whole file', () => {
    const source = sourceOf(
      'class A {\n  void f() {\n    consumer.\n    g(1);\n    int = ;\n  }\n  void h() { g(2); }\n}',
    );
    expect(formOf(inParts(source))).toEqual(formOf(atOnce(source)));
  });

  it('parses no body that a search can pass over', () => {
    const source = sourceOf('class A { void f() { g(() -> poll(1)); } void h() { other(); } }');
    const parsed: string[] = [];
    const counting = Object.assign(Object.create(grammars) as Grammars, {
      parsePart: (...args: Parameters<Grammars['parsePart']>) => {
        parsed.push(source.text.slice(args[1].start, args[1].end));
        return grammars.parsePart(...args);
      },
    });
    const unit = lowerJava(parseJava(counting, source), source);
    expect(callsNamed(unit, 'poll').map((call) => functionAround(unit, call).name)).toEqual(['']);
    expect(parsed).toEqual([source.text, '{ g(() -> poll(1)); }']);
  });
});
