import {
  CLAIM,
  database,
  INCREMENT,
  incrementBy,
  INSERT,
  INSERT_DOCUMENT,
  READ,
  REDIS_COMMANDS,
  SAVE,
  SQL,
  sqlFrom,
  UPDATE,
  UPDATE_DOCUMENT,
} from './database';
import type { EffectEntry } from './model';

const SQL_CLIENTS = [
  ...database({ library: 'pg', types: ['pg', 'pg-pool'], async: true }, [['query'], SQL]),
  ...database({ library: 'pg-promise', types: ['pg-promise'], async: true }, [
    ['query', 'none', 'one', 'oneOrNone', 'many', 'manyOrNone', 'any', 'result'],
    SQL,
  ]),
  ...database({ library: 'mysql2', types: ['mysql2', 'mysql2/promise', 'mysql'], async: true }, [
    ['query', 'execute'],
    SQL,
  ]),
  ...database({ library: 'postgres', types: ['postgres'], async: true, via: ['', 'Sql', 'TransactionSql'] }, [
    ['', 'unsafe'],
    SQL,
  ]),
  ...database(
    { library: 'better-sqlite3', types: ['better-sqlite3'] },
    [['run', 'get', 'all'], sqlFrom('prepare')],
    [['exec'], SQL],
  ),
];

/** A builder's query runs when it is awaited, which calls its `then`. */
const QUERY_BUILDERS = [
  ...database(
    { library: 'knex', types: ['knex'], async: true, notVia: ['schema'] },
    [['insert'], { ...INSERT, guards: ['onConflict'] }],
    [['increment', 'decrement'], INCREMENT],
    [['update'], UPDATE],
    [['upsert', 'del', 'delete'], CLAIM],
    [['raw'], SQL],
    [['select', 'first', 'count', 'pluck'], READ],
    [['then'], READ, { via: ['where', 'whereIn'] }],
  ),
  ...database(
    { library: 'Drizzle', types: [/^drizzle-orm\/(?!\w+-core$)/], async: true },
    [
      ['values'],
      { ...INSERT, guards: ['onConflictDoNothing', 'onConflictDoUpdate', 'onDuplicateKeyUpdate', 'ignore'] },
      { via: ['insert'] },
    ],
    [['set'], UPDATE, { via: ['update'] }],
    [['delete'], CLAIM],
    [['execute'], SQL],
    [['from', 'findFirst', 'findMany', '$count'], READ],
  ),
];

const OBJECT_MAPPERS = [
  ...database(
    { library: 'Prisma', types: ['@prisma/client'], async: true },
    [/^create(Many(AndReturn)?)?$/, { ...INSERT, under: 'data', guards: ['skipDuplicates'] }],
    [/^(upsert|update(Many(AndReturn)?)?)$/, incrementBy('increment', 'decrement')],
    [/^delete(Many)?$/, CLAIM],
    [/^\$(execute|query)Raw(Unsafe)?$/, SQL],
    [/^(find(Unique|First|Many)(OrThrow)?|count|aggregate|groupBy)$/, READ],
  ),
  ...database(
    { library: 'TypeORM', types: ['typeorm'], async: true },
    [['execute'], { ...INSERT, builtUp: true, guards: ['orIgnore', 'orUpdate', 'onConflict'] }, { via: ['values'] }],
    [['execute'], CLAIM],
    [/^get(One|Many|Count|Exists|Raw)/, READ, { via: ['createQueryBuilder', 'SelectQueryBuilder'] }],
  ),
  ...database(
    { library: 'TypeORM', types: ['typeorm'], async: true, notVia: ['createQueryBuilder'] },
    [['save'], SAVE],
    [['insert'], INSERT],
    [['increment', 'decrement'], INCREMENT],
    [['update', 'upsert', 'delete', 'softDelete', 'remove'], CLAIM],
    [['query'], SQL],
    [/^(find|count|exist)/, READ],
  ),
  ...database(
    { library: 'Sequelize', types: ['sequelize', 'sequelize-typescript', '@sequelize/core'], async: true },
    [['create', 'bulkCreate'], { ...INSERT, guards: ['ignoreDuplicates', 'updateOnDuplicate'] }],
    [['save'], { ...INSERT, builtUp: true }],
    [['increment', 'decrement'], INCREMENT],
    [['update'], UPDATE],
    [['findOrCreate', 'findCreateFind', 'upsert', 'destroy'], CLAIM],
    [['query'], SQL],
    [/^(find|count$)/, READ],
  ),
];

const MONGO = [
  ...database(
    { library: 'mongoose', types: ['mongoose'], async: true },
    [['create'], INSERT_DOCUMENT],
    [['save'], { ...INSERT_DOCUMENT, builtUp: true }],
  ),
  ...database(
    { library: 'MongoDB', types: ['mongodb', 'mongoose'], async: true },
    [['insertOne', 'insertMany'], INSERT_DOCUMENT],
    [/^(update(One|Many)|find(One|ById)AndUpdate)$/, UPDATE_DOCUMENT],
    [/^(replaceOne|delete(One|Many)|find(One|ById)And(Delete|Replace)|bulkWrite)$/, CLAIM],
    [['find', 'findOne', 'findById', 'exists', 'countDocuments', 'aggregate', 'distinct'], READ],
  ),
];

/** Whether a repeat of these writes does harm is not worked out. */
const OTHER_STORES = [
  ...database(
    { library: 'Kysely', types: ['kysely'], async: true },
    [/^execute/, CLAIM, { via: ['insertInto', 'updateTable', 'deleteFrom'] }],
    [/^execute/, READ, { via: ['selectFrom'] }],
  ),
  ...database({ library: 'Cassandra', types: ['cassandra-driver'], async: true }, [['execute', 'batch'], CLAIM]),
  ...database({ library: 'BullMQ', types: ['bullmq', 'bull'], async: true }, [['add', 'addBulk'], CLAIM]),
  ...database(
    { library: 'ClickHouse', types: [/^@clickhouse\/client/], async: true },
    [['insert', 'command', 'exec'], CLAIM],
    [['query'], READ],
  ),
  ...database(
    { library: 'ClickHouse', types: ['clickhouse'], async: true },
    [['toPromise'], CLAIM, { via: ['insert'] }],
    [['toPromise'], READ],
  ),
  ...database(
    {
      library: 'Elasticsearch',
      types: [/^@elastic\/elasticsearch/, '@opensearch-project/opensearch', '@nestjs/elasticsearch', 'elasticsearch'],
      async: true,
      notVia: ['indices'],
    },
    [['index', 'create', 'update', 'delete', 'bulk', 'updateByQuery', 'deleteByQuery'], CLAIM],
    [['search', 'get', 'mget', 'exists', 'count'], READ],
  ),
  ...database(
    { library: 'DynamoDB', types: ['@aws-sdk/client-dynamodb', '@aws-sdk/lib-dynamodb'], async: true },
    [/^(send|(put|update|delete)(Item)?|(batch|transact)Write(Items?)?)$/, CLAIM],
    [/^(get(Item)?|query|scan)$/, READ],
  ),
  ...database({ library: 'S3', types: ['@aws-sdk/client-s3', 'minio'], async: true }, [
    ['send', 'putObject', 'fPutObject'],
    CLAIM,
  ]),
  ...database({ library: 'InfluxDB', types: ['influx'], async: true }, [['writePoints', 'writeMeasurement'], CLAIM]),
  // A transaction's commit waits for its queries.
  ...database({ library: 'Neo4j', types: ['neo4j-driver'], async: true, notVia: ['beginTransaction'] }, [
    ['run', 'executeQuery'],
    CLAIM,
  ]),
  ...database({ library: 'Couchbase', types: ['couchbase'], async: true, notVia: ['MutateInSpec'] }, [
    ['insert', 'upsert', 'replace', 'remove'],
    CLAIM,
  ]),
  ...database({ library: 'BigQuery', types: ['@google-cloud/bigquery'], async: true }, [['insert'], CLAIM]),
  ...database({ library: 'SQL Server', types: ['mssql'], async: true }, [['query', 'execute', 'bulk'], CLAIM]),
  ...database({ library: 'Oracle', types: ['oracledb'], async: true }, [['execute', 'executeMany'], CLAIM]),
  ...database(
    { library: 'MikroORM', types: [/^@mikro-orm\//], async: true, notVia: ['createQueryBuilder', 'qb'] },
    [/^(flush|\w+AndFlush|native(Update|Delete)|(insert|upsert)(Many)?)$/, CLAIM],
    [/^(find|count$)/, READ],
  ),
];

const REDIS = database(
  { library: 'Redis', types: ['ioredis', 'iovalkey', 'redis', '@redis/client', '@upstash/redis'], async: true },
  ...REDIS_COMMANDS,
);

export const NODE_DATA: readonly EffectEntry[] = [
  ...SQL_CLIENTS,
  ...QUERY_BUILDERS,
  ...OBJECT_MAPPERS,
  ...MONGO,
  ...OTHER_STORES,
  ...REDIS,
];
