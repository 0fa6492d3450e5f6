/** The languages that are read, and the files by which their build tools describe a module. */

export interface EcosystemFiles {
  /** Each marks a module's folder. A `*` stands for any part of a name. */
  manifests: readonly string[];
  /** Other files from which versions are read. */
  versions: readonly string[];
}

export const GRADLE_BUILDS = ['build.gradle', 'build.gradle.kts'];
export const GRADLE_SETTINGS = ['settings.gradle', 'settings.gradle.kts'];

/** Each has its reader in `build-tools.ts`. */
export const ECOSYSTEMS = {
  jvm: {
    manifests: ['pom.xml', ...GRADLE_BUILDS, ...GRADLE_SETTINGS],
    versions: ['gradle.properties', 'libs.versions.toml'],
  },
  go: { manifests: ['go.mod'], versions: ['go.work'] },
  npm: { manifests: ['package.json'], versions: [] },
  python: {
    manifests: ['pyproject.toml', 'requirements.txt', 'requirements*.txt', 'Pipfile', 'setup.py', 'setup.cfg'],
    versions: ['poetry.lock', 'uv.lock', 'pdm.lock', 'Pipfile.lock'],
  },
  dotnet: { manifests: ['*.csproj'], versions: ['Directory.Packages.props', 'Directory.Build.props'] },
} satisfies Record<string, EcosystemFiles>;

export type Ecosystem = keyof typeof ECOSYSTEMS;

export interface SourceFiles {
  extensions: readonly string[];
  /** VS Code's names for it, each of which needs an `onLanguage` event in package.json. */
  editorIds: readonly string[];
  ecosystem: Ecosystem;
}

export const SOURCES = {
  java: { extensions: ['.java'], editorIds: ['java'], ecosystem: 'jvm' },
  kotlin: { extensions: ['.kt'], editorIds: ['kotlin'], ecosystem: 'jvm' },
  go: { extensions: ['.go'], editorIds: ['go'], ecosystem: 'go' },
  script: {
    extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
    editorIds: ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'],
    ecosystem: 'npm',
  },
  python: { extensions: ['.py'], editorIds: ['python'], ecosystem: 'python' },
  csharp: { extensions: ['.cs'], editorIds: ['csharp'], ecosystem: 'dotnet' },
} satisfies Record<string, SourceFiles>;

/** The endings of the files whose code can call each other's. */
export const extensionsIn = (ecosystem: Ecosystem): string[] =>
  Object.values<SourceFiles>(SOURCES).flatMap((each) => (each.ecosystem === ecosystem ? each.extensions : []));

export const JVM_EXTENSIONS = extensionsIn('jvm');
export const SOURCE_EXTENSIONS = Object.values(SOURCES).flatMap(({ extensions }) => extensions);
export const EDITOR_IDS = Object.values(SOURCES).flatMap(({ editorIds }) => editorIds);
export const MANIFEST_NAMES = Object.values(ECOSYSTEMS).flatMap(({ manifests }) => manifests);
export const BUILD_FILE_NAMES = [
  ...MANIFEST_NAMES,
  ...Object.values<EcosystemFiles>(ECOSYSTEMS).flatMap(({ versions }) => versions),
];
