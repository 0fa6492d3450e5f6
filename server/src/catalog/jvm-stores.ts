import { CLAIM, database, READ, SQL, sqlFrom } from './database';
import type { EffectEntry } from './model';

/** The JVM's lighter SQL libraries, and its stores that are not relational. */

const SQL_LIBRARIES = [
  ...database(
    { library: 'Jdbi', types: [/^org\.jdbi\.v3\.core\.(Jdbi|Handle)$/] },
    [['execute'], sqlFrom('createUpdate', 'prepareBatch')],
    [['one', 'first', 'findOne', 'findFirst', 'list'], sqlFrom('createQuery', 'select')],
  ),
  ...database({ library: 'QueryRunner', types: ['org.apache.commons.dbutils.QueryRunner'] }, [
    ['update', 'insert', 'batch', 'execute', 'query'],
    SQL,
  ]),
  // A query is run where it is written, near enough.
  ...database({ library: 'Kotliquery', types: ['kotliquery'] }, [['queryOf'], SQL]),
];

const OTHER_STORES = [
  // An insert overwrites the row with its key.
  ...database(
    {
      library: 'Cassandra',
      types: [/^com\.datastax\.(oss\.driver\.api\.core\.CqlSession|driver\.core\.(Session|Cluster))$/],
    },
    [['execute'], CLAIM],
  ),
  ...database(
    {
      library: 'CassandraTemplate',
      types: [/^org\.springframework\.data\.cassandra\.core\.(cql\.Cql|Cassandra)(Template|Operations)$/],
    },
    [['insert', 'update', 'delete', 'deleteById', 'execute'], CLAIM],
    [/^(select|query|exists|count)/, READ],
  ),
  ...database(
    {
      library: 'HBase',
      types: [/^org\.apache\.hadoop\.hbase\.client\.(Connection(Factory)?|H?Table|BufferedMutator)$/],
    },
    [/^(put|delete|batch|mutate(Row)?|checkAnd(Put|Delete|Mutate))$/, CLAIM],
    [['get', 'exists', 'getScanner'], READ],
  ),
  ...database(
    {
      library: 'Elasticsearch',
      types: [/^org\.springframework\.data\.elasticsearch\..*\.Elasticsearch(Rest)?(Template|Operations)$/],
    },
    [['save', 'index', 'bulkIndex', 'update', 'bulkUpdate', 'delete'], CLAIM],
    [['get', 'exists', 'search', 'searchOne', 'count'], READ],
  ),
  ...database(
    { library: 'Solr', types: [/^org\.apache\.solr\.client\.solrj\.(impl\.)?(Http2?|Cloud)?SolrClient$/] },
    [['add', 'addBean', 'addBeans', 'deleteById', 'deleteByQuery'], CLAIM],
    [['query', 'getById'], READ],
  ),
  ...database(
    { library: 'InfluxDB', types: [/^com\.influxdb\.client\.InfluxDBClient(Factory)?$/], via: ['getWriteApiBlocking'] },
    [/^write(Point|Record|Measurement)s?$/, CLAIM],
  ),
  ...database({ library: 'InfluxDB', types: ['com.influxdb.client.WriteApiBlocking'] }, [/^write/, CLAIM]),
];

export const JVM_STORES: readonly EffectEntry[] = [...SQL_LIBRARIES, ...OTHER_STORES];
