import { CLAIM, database, INCREMENT, READ, SQL, sqlFrom } from '../database';
import type { EffectEntry } from '../model';
import { inNamespace } from './model';

const PROVIDERS = String.raw`^(System\.Data(\.Common|\.SqlClient)?|Microsoft\.Data\.(SqlClient|Sqlite)|Npgsql|MySqlConnector|MySql\.Data\.MySqlClient|Oracle\.ManagedDataAccess\.Client)\.(I?Db|Sql|Sqlite|Npgsql|MySql|Oracle)`;
const CONNECTIONS = [new RegExp(`${PROVIDERS}(Connection|DataSource)$`)];
const COMMANDS = [new RegExp(`${PROVIDERS}Command$`)];
const EXECUTES = ['ExecuteNonQuery', 'ExecuteReader', 'ExecuteScalar'];

export const EF_CORE = inNamespace('Microsoft.EntityFrameworkCore', 'DbContext', 'DbSet', 'IDbContextFactory');

/** Each method has a twin whose name ends in `Async`. */
const withAsyncTwins = (entries: EffectEntry[]): EffectEntry[] =>
  entries.flatMap((entry) => [
    entry,
    { ...entry, methods: (entry.methods as string[]).map((name) => `${name}Async`), async: true },
  ]);

const FIRSTS = ['First', 'FirstOrDefault', 'Single', 'SingleOrDefault'];

export const DOTNET_DATA: readonly EffectEntry[] = withAsyncTwins([
  ...database({ library: 'ADO.NET', types: CONNECTIONS, via: ['CreateCommand'] }, [
    EXECUTES,
    sqlFrom('CommandText', 'CreateCommand'),
  ]),
  ...database({ library: 'ADO.NET', types: COMMANDS }, [EXECUTES, sqlFrom('CommandText', 'new')]),
  ...database({ library: 'Dapper', types: CONNECTIONS }, [
    ['Execute', 'ExecuteScalar', 'Query', ...FIRSTS.map((name) => `Query${name}`)],
    SQL,
  ]),
  ...database(
    { library: 'EF Core', types: EF_CORE },
    [['SaveChanges'], { kind: 'tracked' }],
    [['ExecuteUpdate', 'ExecuteDelete', 'ExecuteSql', 'ExecuteSqlRaw', 'ExecuteSqlInterpolated'], CLAIM],
    [['Find', 'Any', 'Count', 'ToList', 'ToArray', ...FIRSTS], READ],
  ),
  ...database(
    {
      library: 'MongoDB',
      types: inNamespace('MongoDB.Driver', 'MongoClient', 'IMongoClient', 'IMongoDatabase', 'IMongoCollection'),
    },
    [
      ['InsertOne', 'InsertMany', 'ReplaceOne', 'UpdateOne', 'UpdateMany', 'DeleteOne', 'DeleteMany', 'BulkWrite'],
      CLAIM,
    ],
    [['Find', 'CountDocuments'], READ],
  ),
  ...database(
    {
      library: 'Elasticsearch',
      types: [
        /^(Nest\.I?Elastic|Elastic\.Clients\.Elasticsearch\.Elasticsearch|OpenSearch\.Client\.I?OpenSearch)Client$/,
      ],
    },
    [['Index', 'IndexDocument', 'IndexMany', 'Bulk', 'Update', 'Delete'], CLAIM],
    [['Get', 'Search', 'DocumentExists'], READ],
  ),
  ...database({ library: 'Cassandra', types: inNamespace('Cassandra', 'ISession', 'Cluster') }, [['Execute'], CLAIM]),
  ...database(
    { library: 'Cosmos DB', types: inNamespace('Microsoft.Azure.Cosmos', 'CosmosClient', 'Container') },
    [['CreateItem', 'UpsertItem', 'ReplaceItem', 'PatchItem', 'DeleteItem'], CLAIM],
    [['ReadItem'], READ],
  ),
  ...database(
    { library: 'cache', types: ['Microsoft.Extensions.Caching.Distributed.IDistributedCache'] },
    // What a cache loses is no lost record.
    [['Get', 'GetString', 'Set', 'SetString', 'Remove'], READ],
  ),
  ...database(
    {
      library: 'Redis',
      types: inNamespace('StackExchange.Redis', 'ConnectionMultiplexer', 'IConnectionMultiplexer', 'IDatabase'),
    },
    [['StringIncrement', 'StringDecrement', 'HashIncrement'], INCREMENT],
    [['StringSet', 'HashSet', 'SetAdd', 'KeyDelete', 'LockTake'], CLAIM],
    [['StringGet', 'HashGet', 'KeyExists', 'SetContains'], READ],
  ),
]);
