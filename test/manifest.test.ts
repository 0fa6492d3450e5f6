import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const read = (path: string) => readFileSync(path, 'utf8');
const { contributes, icon } = JSON.parse(read('package.json'));
const media: { markdown?: string; image?: Record<string, string> }[] = contributes.walkthroughs[0].steps.map(
  (step) => step.media,
);

interface Schema {
  description?: string;
  markdownDescription?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
}

const undescribed = ({ properties = {}, items }: Schema): string[] => [
  ...Object.entries(properties).flatMap(([name, each]) => [
    ...((each.description ?? each.markdownDescription) ? [] : [name]),
    ...undescribed(each),
  ]),
  ...(items ? undescribed(items) : []),
];

test('every setting, and every key in one, has a description', () => {
  expect(undescribed(contributes.configuration)).toEqual([]);
});

test('the manual describes every command and setting', () => {
  const manual = read('docs/editor.md');
  const names = [
    ...contributes.commands.map(({ title }) => title),
    ...Object.keys(contributes.configuration.properties),
  ];
  expect(names.filter((name) => !manual.includes(name))).toEqual([]);
});

test('the pictures and pages that the manifest names exist', () => {
  const paths = [icon, ...media.flatMap(({ markdown, image }) => markdown ?? Object.values(image))];
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});

test('the links of the walkthrough and the empty views lead to commands that exist', () => {
  const texts = [JSON.stringify(contributes), ...media.flatMap(({ markdown }) => (markdown ? read(markdown) : []))];
  const linked = texts.join().match(/(?<=\(command:)pollwise[\w.]+/g);
  const known = [
    ...contributes.commands.map(({ command }) => command),
    ...contributes.views.pollwise.map(({ id }) => `${id}.focus`),
  ];
  expect(known).toEqual(expect.arrayContaining(linked));
});
