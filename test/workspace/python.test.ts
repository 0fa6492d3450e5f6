import fc from 'fast-check';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { EDITOR_IDS } from '../../server/src/workspace/stacks';
import { at, open } from './open';

function libraryIn(files: Record<string, string>, folder = 'app') {
  const { modules } = open(files).workspace;
  return modules.library(modules.of(`${at(folder)}/main.py`, 'python'), 'kafka-python');
}

test.each([
  ['requirements.txt', 'requests\r\nKafka_Python[zstd] == 2.0.2 ; python_version > "3"  # 旧\r\n', '2.0.2'],
  ['requirements-prod.txt', 'kafka-python~=2.1', '2.1'],
  ['requirements.txt', 'kafka-python>=2.0,<3', '2.0'],
  ['requirements.txt', 'kafka-python>=2.0', undefined],
  ['requirements.txt', 'kafka-python\nsix==1.0', undefined],
  ['pyproject.toml', '[project]\ndependencies = ["six==1", "kafka-python (==2.2.1)"]', '2.2.1'],
  ['pyproject.toml', '[tool.poetry.dependencies]\nkafka-python = { extras = ["lz4"], version = "^2.0.2" }', '2.0.2'],
  ['pyproject.toml', '[project]\ndependencies = [\n  "kafka-python==2.3.0",\n  "half', '2.3.0'],
  ['Pipfile', '[packages]\nkafka-python = "*"', undefined],
  ['Pipfile.lock', '{"default": {"kafka-python": {"hashes": ["a"], "version": "==2.0.1"}}}', '2.0.1'],
  ['poetry.lock', '[[package]]\r\nname = "kafka-python"\r\nversion = "2.0.3"', '2.0.3'],
  ['setup.py', 'setup(install_requires=["kafka-python==1.4.7"])', '1.4.7'],
])('%s: %j', (name, text, version) => {
  const library = libraryIn({ [name]: text });
  expect(library).toBeDefined();
  expect(library.version).toBe(version);
});

test('a comment declares nothing', () =>
  expect(libraryIn({ 'requirements.txt': '# kafka-python==2.0' })).toBeUndefined());

test("a service's own manifest wins", () => {
  expect(
    libraryIn({ 'requirements.txt': 'kafka-python==2.0', 'app/requirements.txt': 'kafka-python==3.0' }).version,
  ).toBe('3.0');
});

test('a pin is found among any other lines', () => {
  const line = fc.string({ maxLength: 30 });
  const property = fc.property(line, line, (before, after) => {
    expect(libraryIn({ 'requirements.txt': `${before}\nkafka-python==2.0.2\n${after}` }).version).toBe('2.0.2');
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

test('the extension wakes for each language', () => {
  expect(manifest.activationEvents).toEqual(expect.arrayContaining(EDITOR_IDS.map((id) => `onLanguage:${id}`)));
});
