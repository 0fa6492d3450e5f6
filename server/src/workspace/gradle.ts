import { posix } from 'node:path';
import { parseLines } from 'dot-properties';
import { perNode } from '../text/once';
import {
  BOOT_VERSION_PROPERTIES,
  declare,
  interpolate,
  SPRING_BOOT,
  SPRING_BOOT_GROUP,
  type Build,
  type BuildFiles,
  type Library,
} from './build';
import { readCatalog, type Catalog } from './gradle-catalog';
import { readScript, stringsIn, variableName, type Script, type Statement } from './gradle-script';
import { GRADLE_BUILDS, GRADLE_SETTINGS } from './kinds';
import { tracked } from './memo';
import { foldersUpTo, withoutEndSlash } from './paths';
import { exactVersion } from './versions';

const PRODUCT_CONFIGURATION =
  /^"?(?:implementation|api|compile|compileOnly(?:Api)?|runtime(?:Only)?|provided\w*|shadow)\b/;
const VERSION_ONLY = /^(?:classpath|mavenBom|dependency|force)\b|\b(?:platform|enforcedPlatform) ?\(/;
const PROJECT = /\bproject ?\( ?(?:path ?[:=] ?)?['"]([^'"]+)['"]/g;
const REFERENCE = /\$\{[^${}]*\}|\$[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*/g;

/** What one project's statements are read against. */
interface Context {
  catalog: Catalog;
  resolve: (text: string) => string | undefined;
}

export class Gradle {
  readonly #files: BuildFiles;

  constructor(files: BuildFiles) {
    this.#files = files;
  }

  readonly #script = tracked((path: string) => {
    const source = this.#files.source(path);
    return source && readScript(source);
  });

  readonly #properties = tracked((folder: string) => {
    const lines = parseLines(this.#files.source(`${folder}/gradle.properties`)?.text ?? '');
    return new Map(lines.filter((line) => Array.isArray(line)).map(([key, value]) => [key, value?.trim()]));
  });

  readonly #catalog = tracked((top: string) =>
    readCatalog(this.#files.source(`${top}/gradle/libs.versions.toml`)?.text ?? ''),
  );

  /** The folders of the projects that the settings script in `top` names, by project path (`a:b`). */
  readonly projects = tracked((top: string): ReadonlyMap<string, string> => {
    const projects = new Map<string, string>();
    for (const { text } of this.#scriptIn(top, GRADLE_SETTINGS)?.statements ?? []) {
      const strings = stringsIn(text).filter((each) => !each.includes('$'));
      const [first, second] = strings;
      if (/^include\b/.test(text)) {
        for (const path of strings.map(projectPath)) projects.set(path, defaultFolder(top, path));
      } else if (/^project\b.*\.projectDir ?=/.test(text) && first) {
        const folder = second ?? /\$\{?(?:rootDir|settingsDir)\}?\/([^'"$]+)['"]/.exec(text)?.[1];
        if (folder) projects.set(projectPath(first), withoutEndSlash(posix.join(top, folder)));
      }
    }
    return projects;
  });

  build(folder: string): Build {
    const above = foldersUpTo(this.#files.root, folder);
    const top = above.find((at) => this.#scriptIn(at, GRADLE_SETTINGS)) ?? folder;
    const lineage = foldersUpTo(top, folder);
    const context = this.#context(top, lineage);
    const libraries = new Map<string, Library>();
    const managed = new Map<string, Library>();
    const uses: string[] = [];
    const boot: Library[] = [];

    for (const at of lineage) {
      const script = this.#scriptIn(at, GRADLE_BUILDS);
      for (const { statement, header, versionOnly, isDependency } of script ? declarationsIn(script) : []) {
        const { text, blocks, site } = statement;
        const applies = this.#applies(header, at, folder, top);
        const declares = applies && isDependency;
        if (declares) uses.push(...this.#projectsIn(text, top));
        // Plugins that a parent loads are on the class path of every project below it.
        boot.push(...bootPlugin(statement, context));
        if (!declares && !(versionOnly && (applies || blocks.includes('buildscript')))) continue;
        for (const [group, name, written = ''] of coordinatesIn(text, context)) {
          const library = { version: exactVersion(context.resolve(written) ?? ''), site };
          if (group === SPRING_BOOT_GROUP) boot.push(library);
          if (name) declare(declares ? libraries : managed, name, library);
        }
      }
    }
    for (const statement of this.#scriptIn(top, GRADLE_SETTINGS)?.statements ?? []) {
      boot.push(...bootPlugin(statement, context));
    }
    for (const library of boot) declare(libraries, SPRING_BOOT, library);
    for (const [name, property] of boot.length > 0 ? BOOT_VERSION_PROPERTIES : []) {
      const version = exactVersion(context.resolve(`\${${property}}`) ?? '');
      if (version) declare(managed, name, { version });
    }
    return { libraries, managed, uses };
  }

  #scriptIn(folder: string, names: readonly string[]): Script | undefined {
    return names.map((name) => this.#script(`${folder}/${name}`)).find((script) => script);
  }

  #context(top: string, lineage: readonly string[]): Context {
    const catalog = this.#catalog(top);
    const scopes = lineage.flatMap((at) => [this.#scriptIn(at, GRADLE_BUILDS)?.variables, this.#properties(at)]);
    const valueOf = (reference: string): string | undefined => {
      const name = variableName(reference.replace(/^\$\{?|\}$/g, ''));
      return scopes.find((variables) => variables?.has(name))?.get(name) ?? catalog.get(name)?.[0];
    };
    return { catalog, resolve: (text) => interpolate(text, REFERENCE, valueOf) };
  }

  /** Whether a block of the script in `at` configures the project in `folder`. */
  #applies(header: string | undefined, at: string, folder: string, top: string): boolean {
    if (header === undefined) return at === folder;
    if (/\ballprojects\b/.test(header)) return true;
    return /\bsubprojects\b/.test(header) ? at !== folder : this.#projectsNamed(top)(header).includes(folder);
  }

  /** A root script's block is asked about once for each of its statements and each project. */
  readonly #projectsNamed = tracked((top: string) => tracked((header: string) => this.#projectsIn(header, top)));

  #projectsIn(text: string, top: string): string[] {
    const projects = this.projects(top);
    const paths = Array.from(text.matchAll(PROJECT), ([, path = '']) => projectPath(path));
    for (const [, accessor] of text.matchAll(/\bprojects\.([\w.]+)/g)) {
      paths.push(...[...projects.keys()].filter((path) => accessorOf(path) === accessor));
    }
    return paths.map((path) => projects.get(path) ?? defaultFolder(top, path));
  }
}

const PLUGIN = /^(?:id|alias)\b/;

/** The statements that may name a library, each with the `header` of the block that says which projects it is for. */
const declarationsIn = perNode(({ statements }: Script) =>
  statements.flatMap((statement) => {
    const { text, blocks } = statement;
    const versionOnly = VERSION_ONLY.test(text) || blocks.includes('constraints');
    const isDependency = !versionOnly && PRODUCT_CONFIGURATION.test(text);
    if (!versionOnly && !isDependency && !PLUGIN.test(text)) return [];
    const header = blocks.findLast((each) => /\b(?:all|sub)projects\b|^(?:project|configure)\b/.test(each));
    return { statement, header, versionOnly, isDependency };
  }),
);

const projectPath = (written: string): string => written.replace(/^:/, '');

const defaultFolder = (top: string, path: string): string => withoutEndSlash(`${top}/${path.replaceAll(':', '/')}`);

const accessorOf = (path: string): string =>
  path.replaceAll(':', '.').replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());

const fromCatalog = (text: string, { catalog }: Context): string[] =>
  (text.match(/\blibs\.[\w.]+/g) ?? []).flatMap((accessor) => catalog.get(accessor.replace(/\.get$/, '')) ?? []);

/** A string as it stands, or a variable as a reference to it. */
const asTemplate = (expression: string): string => stringsIn(expression)[0] ?? `\${${expression}}`;

/** Each dependency of a statement as group, name and version, the last as written. */
function coordinatesIn(text: string, context: Context): (string | undefined)[][] {
  const argument = (name: string): string | undefined => {
    const value = new RegExp(`\\b${name} ?[:=] ?("[^"]*"|'[^']*'|[\\w.]+)`).exec(text)?.[1];
    return value && asTemplate(value);
  };
  if (argument('group') && argument('name')) return [[argument('group'), argument('name'), argument('version')]];
  if (text.search(PROJECT) >= 0) return [];
  const joined = text.replace(/:(['"]) ?\+ ?([\w.]+)/g, ':$${$2}$1');
  const variable = /^\w+[ (]+([\w.]+)\)?$/.exec(text)?.[1];
  const written = [...stringsIn(joined), ...fromCatalog(text, context), ...(variable ? [asTemplate(variable)] : [])];
  return written.map((each) => (context.resolve(each) ?? each).replace(/@\w+$/, '').split(':'));
}

function bootPlugin({ text, site }: Statement, context: Context): Library[] {
  if (!PLUGIN.test(text)) return [];
  const version = /\bversion[ (]+("[^"]*"|'[^']*'|[\w.]+)/.exec(text)?.[1];
  const [id, written = ''] = fromCatalog(text, context)[0]?.split(':') ?? [
    stringsIn(text)[0],
    version && asTemplate(version),
  ];
  return id === SPRING_BOOT_GROUP ? [{ version: exactVersion(context.resolve(written) ?? ''), site }] : [];
}
