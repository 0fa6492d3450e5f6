import { perNode } from '../../text/once';
import type { Entry } from '../document';
import type { Deployment } from './deployment';
import { sliceOf } from './embedded';

/** The JVM reads some of these itself, and the usual start scripts pass on the rest. Of each list, the last wins. */
const BEFORE_COMMAND = [
  'JAVA_TOOL_OPTIONS',
  'JDK_JAVA_OPTIONS',
  'JVM_OPTS',
  'JAVA_OPTIONS',
  'JAVA_OPTS',
  'JAVA_OPTS_APPEND',
];
const AFTER_COMMAND = ['_JAVA_OPTIONS'];

const OPTION = /(?<=^|\s)(?:-jar(?=\s|$)|(-D|--)([\w.%[\]-]+)=(\S*))/dg;

interface Options {
  /** `-Dkey=value`. */
  properties: Entry[];
  /** `--key=value`. */
  args: Entry[];
}

function optionsIn(texts: readonly Entry[]): Options {
  const options: Options = { properties: [], args: [] };
  let isPastJar = false;
  for (const text of texts) {
    for (const match of text.value.matchAll(OPTION)) {
      const [, mark, key, value = ''] = match;
      const [start = 0, end = 0] = match.indices?.[3] ?? [];
      isPastJar ||= key === undefined;
      if (key === undefined || (mark === '-D' && isPastJar)) continue;
      const entry = sliceOf(text, key, start, end);
      // Quotes and variables mean what a shell makes of them.
      const isPlain = !/["'`$\\]/.test(value);
      options[mark === '-D' ? 'properties' : 'args'].push(isPlain ? entry : { ...entry, value: '', unknown: true });
    }
  }
  return options;
}

/** What a container's JVM is started with. Of two entries with one key, the later wins. */
export const jvmOptionsOf = perNode(({ variables, command }: Deployment): Options => {
  const propertiesIn = (names: string[]): Entry[] =>
    optionsIn(names.flatMap((name) => variables.get(name) ?? [])).properties;
  const { properties, args } = optionsIn(command);
  return { properties: [...propertiesIn(BEFORE_COMMAND), ...properties, ...propertiesIn(AFTER_COMMAND)], args };
});
