import { BUILD_FILE_NAMES, ECOSYSTEMS, MANIFEST_NAMES } from './stacks';

export { GRADLE_BUILDS, GRADLE_SETTINGS } from './stacks';

export const JVM_MANIFESTS = ECOSYSTEMS.jvm.manifests;
/** Those that can be asked for by name. */
export const MANIFESTS = MANIFEST_NAMES.filter((name) => !name.includes('*'));

const BUILD_FILES = new Set(BUILD_FILE_NAMES);
const BUILD_FILE_PATTERNS = BUILD_FILE_NAMES.filter((name) => name.includes('*')).map((name) => name.split('*'));

const TOOL_FOLDER =
  /(?:^|\/)(?:node_modules|bower_components|__pycache__|site-packages|\.(?:git|hg|svn|gradle|m2|idea|yarn|pnpm-store|next|nuxt|turbo|nx|venv|tox|terraform|serverless|history|vscode-test))(?:\/|$)/;

const TEST_FOLDER = /(?:^|\/)(?:tests?|e2e|__(?:tests|mocks|fixtures)__)\//;
const TEST_SOURCE_SET =
  /(?:^|\/)src\/(?:it\/|testFixtures\/|[a-z]\w*Tests?\/|(?:test[\w-]+|[\w-]+-tests?|itest|jmh)\/(?:java|kotlin|groovy|scala|resources)\/)/;
const TEST_SCRIPT =
  /\.(?:test|spec|e2e|[a-z\d]+-(?:spec|test))\.[cm]?[jt]sx?$|(?:^|\/)(?:test_[^/]*|[^/]*_test|tests|conftest)\.py$/;
const MAIN_SOURCE_SET = /(?:^|\/)src\/main\/(?:java|kotlin|groovy|scala|resources)\//;
const GENERATED_PATH =
  /(?:^|\/)(?:generated|generated-(?:test-)?sources|__generated__)\/|\.min\.[cm]?js$|\.d\.[cm]?ts$|_pb2(?:_grpc)?\.py$/;

/** The name or pattern, in `stacks.ts`, of a file that module boundaries and library versions are read from. */
export const buildFileKind = (name: string): string | undefined =>
  BUILD_FILES.has(name)
    ? name
    : BUILD_FILE_PATTERNS.find(([head = '', tail = '']) => name.endsWith(tail) && name.startsWith(head))?.join('*');

export const isBuildFile = (name: string): boolean => buildFileKind(name) !== undefined;

/** Whether a path from the root is, or lies in, a folder that a tool keeps for itself. */
export const isToolPath = (relative: string): boolean => TOOL_FOLDER.test(relative);

/** Whether a path from the root is neither test code nor generated. */
export function isProductPath(relative: string): boolean {
  // Below a main source set, folders are packages, whatever they are called.
  const main = MAIN_SOURCE_SET.exec(relative);
  const layout = main ? relative.slice(0, main.index + 1) : relative;
  return !(
    TEST_FOLDER.test(layout) ||
    TEST_SOURCE_SET.test(layout) ||
    TEST_SCRIPT.test(relative) ||
    GENERATED_PATH.test(relative)
  );
}

const HEADER_LENGTH = 4096;
const HEADER = /^(?:\s|#.*|\/\/.*|\/\*[^]*?(?:\*\/|$)|['"]use strict['"];?)*/;
const GENERATED_NOTICE =
  /@generated\b|\bdo not edit\b(?! or remove)|(?:^\W{0,20}|\b(?:code|file|class) (?:is |was |has been )?)(?:auto(?:matically)?[- ]?)?generated(?: (?:by(?! delombok)|from|with|file|code|automatically)\b|\W?$)/im;
const GENERATED_TYPE = /^@(?:(?:javax|jakarta)\.annotation\.(?:processing\.)?)?Generated\b/m;
const MINIFIED_LINE_LENGTH = 500;

/** A minifier leaves no import on a line of its own, as there is above a huge table written by hand. */
const isMinified = (text: string): boolean =>
  text.length > HEADER_LENGTH &&
  text.length > MINIFIED_LINE_LENGTH * text.split(/[\r\n]/).length &&
  !/^(package|import) .*;\r?\n/m.test(text.slice(0, HEADER_LENGTH));

/** Whether a text says that a tool wrote it, or is minified. */
export function isGenerated(text: string): boolean {
  const header = HEADER.exec(text.slice(0, HEADER_LENGTH))?.[0] ?? '';
  return GENERATED_NOTICE.test(header) || GENERATED_TYPE.test(text) || isMinified(text);
}
