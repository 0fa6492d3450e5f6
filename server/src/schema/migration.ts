import { appendLines, createFile, type Edit } from '../text/edit';
import type { Source } from '../text/source';
import { type Token, tokenize } from './tokens';

export type Dialect = 'postgres' | 'mysql' | 'sqlite';

/** Drivers, by Maven artifact or npm name. */
const DRIVERS: [Dialect, RegExp][] = [
  [
    'postgres',
    /^(pg|pg-promise|postgres|slonik|@(vercel\/postgres|neondatabase\/serverless|prisma\/adapter-pg))$|(^|-)postgresql$|^pgjdbc-ng$|-pg-client$/,
  ],
  [
    'mysql',
    /^(mysql2?|mariadb|@planetscale\/database|@prisma\/adapter-mariadb)$|^(mysql-connector-j(ava)?|mariadb-java-client)$|^(r2dbc|flyway|quarkus-jdbc)-(mysql|mariadb)$/,
  ],
  ['sqlite', /^((better-)?sqlite3?|sqlite-jdbc|@libsql\/client)$/],
];
const OTHER_DRIVER =
  /^(ojdbc\w*|oracledb|mssql(-jdbc)?|sqljdbc\w*|jtds|tedious|jcc|db2jcc\w*|ibm_db|java-driver-core)$|clickhouse|cassandra|^(quarkus-jdbc|r2dbc)-(oracle|mssql|db2)$/;
const EMBEDDED_DATABASE = /^((quarkus-jdbc-|r2dbc-)?h2|hsqldb|derby)$/;

const dialectsOf = (libraries: readonly string[]): Dialect[] =>
  DRIVERS.filter(([, driver]) => libraries.some((name) => driver.test(name))).map(([dialect]) => dialect);

/** Undefined where the libraries show none of the three, or several. */
export function dialectOf(libraries: readonly string[]): Dialect | undefined {
  const [dialect, another] = dialectsOf(libraries);
  return another ? undefined : dialect;
}

/** Whether a statement may run on a database that takes none of the conflict clauses. H2 beside a driver is for tests. */
export const hasOtherDialect = (libraries: readonly string[]): boolean =>
  libraries.some((name) => OTHER_DRIVER.test(name)) ||
  (dialectsOf(libraries).length === 0 && libraries.some((name) => EMBEDDED_DATABASE.test(name)));

/** Makes an insert skip a row whose `column` is taken. Starts with a space, to go at the statement's `upsertAt`. */
export const conflictClause = (dialect: Dialect, column: string): string =>
  // INSERT IGNORE would also hide truncation and missing values.
  dialect === 'mysql' ? ` ON DUPLICATE KEY UPDATE ${column} = ${column}` : ` ON CONFLICT (${column}) DO NOTHING`;

export interface MigratedProject {
  folder: string;
  ecosystem: string;
  /** The module's own, and any others that describe its database. Its own are preferred. */
  sqlFiles: readonly string[];
  source(path: string): Source | undefined;
}

/** How migration tools name their files: what precedes the version, the version, what precedes and follows the name. */
const NAMINGS = [
  /^(.*\/V)(\d+(?:[._]\d+)*)(__)[^/]*(\.sql)$/,
  /^(.*\/migrations\/)(\d+)(_)[^/]*(\/(?:migration|up)\.sql)$/,
  /^(.*\/(?:migrations?|migrate)\/(?:[^/]+\/)?)(\d+)([-_.])[^/]*?((?:[.-]up)?\.sql)$/,
];
const NOT_SCHEMA = /\/(?:src\/test|tests?|__tests__|target|build|dist)\/|[./-](?:down|undo)\.sql$/;

/** Adds `ddl` where the project keeps its schema. `name` is in snake case. Never overwrites a file. */
export function addMigration(project: MigratedProject, name: string, ddl: string): Edit[] {
  const files = project.sqlFiles.filter((path) => !NOT_SCHEMA.test(path.replace(project.folder, ''))).toSorted();
  const own = files.filter((path) => path.startsWith(`${project.folder}/`));
  const lines = ddl.trimEnd().split('\n');
  const create = (before: string, version: string, after: string): Edit[] => {
    const path = before + version + after;
    const taken = project.sqlFiles.includes(path) || project.source(path);
    return taken ? create(before, increment(version), after) : [createFile(path, `${lines.join('\n')}\n`)];
  };

  for (const candidates of [own, files]) {
    for (const naming of NAMINGS) {
      const latest = candidates
        .flatMap((path) => [naming.exec(path)].filter((match) => match !== null))
        .sort((a, b) => compareVersions(a[2] ?? '', b[2] ?? ''))
        .at(-1);
      if (!latest) continue;
      const [, before = '', version = '', separator = '', after = ''] = latest;
      return create(before, increment(version), separator + name + after);
    }
    const schemaPath = candidates.find((path) => /\/(?:\d+[-_])?(?:schema|init)(?:-\w+)?\.sql$/.test(path));
    const schema = schemaPath === undefined ? undefined : project.source(schemaPath);
    if (schema) return [appendLines(schema, [isTerminated(schema.text) ? '' : ';', ...lines])];
  }
  return project.ecosystem === 'jvm'
    ? create(`${project.folder}/src/main/resources/db/migration/V`, '1', `__${name}.sql`)
    : create(`${project.folder}/migrations/`, '001', `_${name}.sql`);
}

/** Whether a word added to the script would start a statement: its last one may have no semicolon. */
function isTerminated(sql: string): boolean {
  let last: Token[] = [];
  for (const statement of tokenize(`${sql}\nnext`)) last = statement;
  return last.length === 1;
}

const compareVersions = (a: string, b: string): number =>
  a.replaceAll('_', '.').localeCompare(b.replaceAll('_', '.'), 'en', { numeric: true });

/** Raises the last number, keeping its leading zeros. */
const increment = (version: string): string =>
  version.replace(/\d+$/, (last) => String(BigInt(last) + 1n).padStart(last.length, '0'));
