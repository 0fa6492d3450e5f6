import type { Files } from '../support/check';
import { goSources } from './go';
import { javaSources, pomOf } from './java';
import { nodeSources } from './node';
import { type Block, blocksOf, pairsOf } from './page';

/** Turns the examples on a page into projects, which Pollwise checks and proofs run. See docs/proofs.md. */

export const DEFAULT_BOOT = '3.5.0';
export const DEFAULT_KAFKA = '4.4.0';

export interface Project {
  client: 'spring' | 'java' | 'kafkajs' | 'go' | 'python';
  /** Of Spring Boot, or of kafka-clients in a plain Java project. */
  version?: string;
  /** What runs on top of those. */
  framework?: 'cloud-stream' | 'smallrye' | 'kotlin';
  files: Files;
}

export interface Example {
  /** Its `name=` mark, or else its client. */
  name: string;
  faulty: Project;
  mended: Project;
}

const SPRING_CODE = /@(KafkaListener|Bean|Component|Service|Configuration)\b/;
const isNode = ({ language }: Block) => /^(ts|js|typescript|javascript)$/.test(language);
const marksOf = (blocks: Block[]): Block['marks'] => Object.assign({}, ...blocks.map(({ marks }) => marks));

function configName({ language, marks, code }: Block): string | undefined {
  if (marks.environment) return undefined;
  if (/^ya?ml$/.test(language)) return marks.file ?? 'application.yml';
  if (language !== 'properties') return undefined;
  return marks.file ?? (/^spring\./m.test(code) ? 'application.properties' : 'consumer.properties');
}

/** A later block replaces an earlier one for the same file. Each block of SQL is a migration of its own. */
function resourcesOf(blocks: Block[]): Files {
  const configs = blocks.filter(configName).map((block) => [configName(block), block]);
  const migrations = blocks
    .filter(({ language }) => language === 'sql')
    .map((block, i) => [`db/migration/V${i + 1}__schema.sql`, block]);
  return Object.fromEntries(
    [...configs, ...migrations].map(([name, { code, marks }]: [string, Block]) => [
      `src/main/resources/${name}`,
      `${'bom' in marks ? '\uFEFF' : ''}${code}\n`,
    ]),
  );
}

function environmentOf(blocks: Block[]): Files {
  const block = blocks.findLast(({ marks }) => marks.environment);
  if (!block) return {};
  const name = block.marks.environment;
  return { 'pollwise.yaml': `environments: { ${name}: [${name}.yaml] }\n`, [`${name}.yaml`]: `${block.code}\n` };
}

function projectOfBlocks(blocks: Block[]): Project {
  if (blocks.some(({ language }) => language === 'go')) return { client: 'go', files: goSources(blocks) };
  if (blocks.some(isNode)) return { client: 'kafkajs', files: nodeSources(blocks.findLast(isNode)) };
  const resources = resourcesOf(blocks);
  const names = Object.keys(resources).map((path) => path.split('/').at(-1));
  const code = blocks.filter(({ language }) => language === 'java').map((block) => block.code);
  const { boot = DEFAULT_BOOT, kafka = DEFAULT_KAFKA } = marksOf(blocks);
  const isSpring = code.some((each) => SPRING_CODE.test(each)) || names.some((name) => name.startsWith('application'));
  const [client, version] = isSpring ? (['spring', boot] as const) : (['java', kafka] as const);
  const pom = pomOf(client, version, { hasDatabase: names.some((name) => name.endsWith('.sql')) });
  const sources = javaSources(code, { isSpring, settingsFile: names.find((name) => name.endsWith('.properties')) });
  return { client, version, files: { 'pom.xml': pom, ...sources, ...resources, ...environmentOf(blocks) } };
}

/** One project from all the fenced blocks of some Markdown. */
export const projectOf = (markdown: string): Project => projectOfBlocks(blocksOf(markdown));

/** A mended form shows only the files that change. */
export const examplesOf = (page: string): Example[] =>
  pairsOf(page).map(({ faulty, mended }) => {
    const project = projectOfBlocks(faulty);
    return {
      name: marksOf(faulty).name ?? project.client,
      faulty: project,
      mended: projectOfBlocks([...faulty, ...mended]),
    };
  });
