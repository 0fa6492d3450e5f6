import { CLAIM, database, INSERT, INSERT_DOCUMENT, READ, REDIS_COMMANDS, UPDATE_DOCUMENT } from '../database';
import type { EffectEntry } from '../model';
import type { WriteModel } from '../write-model';
import { packages } from './model';

const SQL: WriteModel = { kind: 'sql', percent: true };
const EXECUTES = ['execute', 'executemany'];
const ASYNC = [/^Async|^async_|_async_/, 'asyncio'];

/** A library with both kinds of client has its asynchronous ones under names of their own. */
const inBothKinds = (entries: EffectEntry[]): EffectEntry[] => [
  ...entries.filter(({ via }) => !via).map((entry): EffectEntry => ({ ...entry, via: ASYNC, async: true })),
  ...entries,
];

/** A session adds a row when it is flushed, which is taken to follow. */
const SESSION_ADD = database({ library: 'SQLAlchemy', types: packages('sqlalchemy') }, [['add', 'add_all'], INSERT]);

/** On the path of a Django manager whose model the project shows in full. */
export const OWN_MODEL = 'own model';

/** Their databases and collections are reached as `client[name]`. */
export const INDEXED_STORES = packages('pymongo', 'motor');

const MONGO: Parameters<typeof database>[1][] = [
  [['insert_one', 'insert_many'], INSERT_DOCUMENT],
  [/^(update_(one|many)|find_one_and_update)$/, UPDATE_DOCUMENT],
  [/^(replace_one|delete_(one|many)|find_one_and_(delete|replace)|bulk_write)$/, CLAIM],
  [['find', 'find_one', 'count_documents', 'aggregate', 'distinct'], READ],
];

const ALL = [
  ...inBothKinds(
    database({ library: 'psycopg', types: packages('psycopg', 'psycopg2', 'psycopg_pool') }, [EXECUTES, SQL]),
  ),
  ...database({ library: 'asyncpg', types: packages('asyncpg'), async: true }, [
    [...EXECUTES, 'fetch', 'fetchrow', 'fetchval'],
    SQL,
  ]),
  ...database({ library: 'MySQL', types: packages('pymysql', 'mysql', 'MySQLdb') }, [EXECUTES, SQL]),
  ...database({ library: 'MySQL', types: packages('aiomysql'), async: true }, [EXECUTES, SQL]),
  // These stores have no unique keys, or overwrite by them, so a repeated write is not judged.
  ...database({ library: 'Cassandra', types: packages('cassandra') }, [['execute'], CLAIM]),
  ...database(
    { library: 'ClickHouse', types: packages('clickhouse_driver', 'clickhouse_connect'), notVia: ['get_async_client'] },
    [['execute', 'command', 'insert', 'insert_df', 'insert_dataframe'], CLAIM],
  ),
  ...database({ library: 'psycopg', types: packages('psycopg2'), via: ['extras'] }, [
    ['execute_values', 'execute_batch'],
    CLAIM,
  ]),
  ...database(
    { library: 'SQL', types: packages('pyodbc', 'pymssql', 'oracledb', 'cx_Oracle', 'snowflake', 'duckdb') },
    [EXECUTES, CLAIM],
  ),
  ...database({ library: 'SQL', types: packages('aiosqlite', 'aiopg', 'asyncmy', 'databases'), async: true }, [
    [...EXECUTES, 'execute_many'],
    CLAIM,
  ]),
  ...database({ library: 'InfluxDB', types: packages('influxdb') }, [['write_points'], CLAIM]),
  ...database({ library: 'Neo4j', types: packages('neo4j'), notVia: ['AsyncGraphDatabase'] }, [
    ['run', 'execute_query'],
    CLAIM,
  ]),
  ...database({ library: 'BigQuery', types: packages('google'), via: ['bigquery'] }, [
    ['insert_rows', 'insert_rows_json'],
    CLAIM,
  ]),
  ...database(
    { library: 'DynamoDB', types: packages('boto3') },
    [['put_item', 'update_item', 'delete_item'], CLAIM],
    [['get_item'], READ],
  ),
  ...database({ library: 'pandas', types: packages('pandas') }, [['to_sql'], CLAIM]),
  ...database({ library: 'sqlite3', types: packages('sqlite3') }, [EXECUTES, SQL]),
  ...inBothKinds(
    database(
      { library: 'SQLAlchemy', types: packages('sqlalchemy', 'sqlmodel') },
      [['execute', 'scalar', 'scalars'], SQL],
      [['merge', 'commit'], CLAIM],
      [['get', 'query'], READ],
    ),
  ),
  ...database(
    { library: 'Django', types: packages('django'), via: ['objects'] },
    [['create'], INSERT, { via: [OWN_MODEL] }],
    [['create', 'get_or_create', 'update_or_create', 'bulk_create', 'update', 'delete'], CLAIM],
    [['get', 'filter'], READ],
  ),
  ...inBothKinds(database({ library: 'MongoDB', types: packages('pymongo') }, ...MONGO)),
  ...database({ library: 'MongoDB', types: packages('motor'), async: true }, ...MONGO),
  ...inBothKinds(database({ library: 'Redis', types: packages('redis', 'valkey') }, ...REDIS_COMMANDS)),
];

export const PYTHON_DATA: readonly EffectEntry[] = [
  ...SESSION_ADD,
  // The keys of its models are not read.
  ...database({ library: 'SQLModel', types: packages('sqlmodel') }, [['add', 'add_all'], CLAIM]),
  ...ALL.map((entry): EffectEntry => (entry.async ? entry : { ...entry, blocksLoop: true })),
];
