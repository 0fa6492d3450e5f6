import { CLAIM, database, INCREMENT, READ, SQL, sqlFrom } from '../database';
import type { EffectEntry } from '../model';
import { inNamespace } from './model';

const PROVIDERS = String.raw`^(System\.Data(\.Common|\.SqlClient)?|Microsoft\.Data\.(SqlClient|Sqlite)|Npgsql|MySqlConnector|MySql\.Data\.MySqlClient|Oracle\.ManagedDataAccess\.Client)\.(I?Db|Sql|Sqlite|Npgsql|MySql|Oracle)`;
const CONNECTIONS = [new RegExp(`${PROVIDERS}(Connection|DataSource)$`)];
const COMMANDS = [new RegExp(`${PROVIDERS}Command$`)];
const EXECUTES = ['ExecuteNonQuery', 'ExecuteReader', 'ExecuteScalar'];

const EF_CORE = inNamespace('Microsoft.EntityFrameworkCore', 'DbContext', 'DbSet', 'IDbContextFactory');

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
      library: 'Redis',
      types: inNamespace('StackExchange.Redis', 'ConnectionMultiplexer', 'IConnectionMultiplexer', 'IDatabase'),
    },
    [['StringIncrement', 'StringDecrement', 'HashIncrement'], INCREMENT],
    [['StringSet', 'HashSet', 'SetAdd', 'KeyDelete', 'LockTake'], CLAIM],
    [['StringGet', 'HashGet', 'KeyExists', 'SetContains'], READ],
  ),
]);
