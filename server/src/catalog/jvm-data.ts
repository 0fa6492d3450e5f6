import {
  CLAIM,
  database,
  INCREMENT,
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
import { JVM_STORES } from './jvm-stores';
import type { EffectEntry } from './model';

const JDBC = 'org.springframework.jdbc.core';
const MYBATIS_PLUS = /^com\.baomidou\.mybatisplus\..*\.(I?Service(Impl)?|I?(Crud)?Repository)$/;
const MAPPERS = [
  /^org\.apache\.ibatis\.annotations\./,
  /^com\.baomidou\.mybatisplus\..*\.BaseMapper$/,
  /^tk\.mybatis\.mapper\.common\./,
];
const QUERIES = sqlFrom('createQuery', 'createNativeQuery', 'createMutationQuery', 'createNativeMutationQuery');

const SQL_CLIENTS = [
  ...database(
    {
      library: 'JdbcTemplate',
      types: [
        /^org\.springframework\.jdbc\.core\.(namedparam\.NamedParameter)?Jdbc(Template|Operations)$/,
        /^org\.springframework\.jdbc\.core\..*JdbcDaoSupport$/,
      ],
    },
    [/^(update|batchUpdate|execute|query.*)$/, SQL],
  ),
  ...database({ library: 'JdbcClient', types: [`${JDBC}.simple.JdbcClient`] }, [
    /^(update|single(Row|Value|Column)?|optional(Value)?|list(OfRows)?|set|stream|rowSet)$/,
    sqlFrom('sql'),
    { via: ['sql'] },
  ]),
  ...database({ library: 'SimpleJdbcInsert', types: [`${JDBC}.simple.SimpleJdbcInsert`] }, [/^execute/, INSERT]),
  ...database(
    {
      library: 'Statement',
      types: [/^java\.sql\.(Connection|DriverManager|(Prepared|Callable)?Statement)$/, /^javax\.sql\.DataSource$/],
    },
    [/^execute/, sqlFrom('prepareStatement')],
  ),
  ...database(
    { library: 'jOOQ', types: [/^org\.jooq\.(DSLContext|impl\.(DSL|DefaultDSLContext))$/] },
    [
      ['execute', 'fetch', 'fetchOne'],
      {
        ...INSERT,
        builtUp: true,
        guards: [
          'onConflict',
          'onConflictOnConstraint',
          'onConflictDoNothing',
          'onDuplicateKeyIgnore',
          'onDuplicateKeyUpdate',
        ],
      },
      { via: ['insertInto'] },
    ],
    [['execute'], SQL],
    [/^fetch/, READ],
  ),
];

const OBJECT_MAPPERS = [
  ...database(
    { library: 'EntityManager', types: [/^(jakarta|javax)\.persistence\.(EntityManager(Factory)?|(Typed)?Query)$/] },
    [['persist'], INSERT],
    [['merge'], SAVE],
    [['find', 'refresh', 'flush', 'remove'], READ],
    [/^(executeUpdate|getResult(List|Stream)|getSingleResult(OrNull)?)$/, QUERIES],
  ),
  ...database(
    { library: 'Session', types: [/^org\.hibernate\.((Stateless)?Session(Factory)?|query\.\w*Query)$/] },
    [['persist', 'save', 'insert'], INSERT],
    [['merge', 'saveOrUpdate', 'upsert'], SAVE],
    [['update'], UPDATE],
    [['find', 'get', 'refresh', 'flush', 'remove', 'delete'], READ],
    [/^(executeUpdate|list|uniqueResult(Optional)?|getResultList|getSingleResult(OrNull)?)$/, QUERIES],
  ),
  ...database(
    { library: 'Panache', types: [/^io\.quarkus\.(hibernate\.orm|mongodb)\.panache\.(kotlin\.)?Panache\w+$/] },
    [['persist', 'persistAndFlush'], INSERT],
    [['persistOrUpdate'], SAVE],
    [/^delete(ById|All)?$/, CLAIM],
    [/^(findById(Optional)?|list(All)?|count|(first|single)Result(Optional)?)$/, READ],
  ),
  ...database(
    { library: 'Repository', types: [/^org\.springframework\.data\.(?!.*(reactive|r2dbc|rxjava)).*Repository$/i] },
    [/^save(All)?(AndFlush)?$/, SAVE],
    [['insert'], INSERT],
    [/^(delete|remove)/, CLAIM],
    [/./, SQL],
  ),
  ...database(
    { library: 'Mapper', types: MAPPERS },
    [/^insert(Selective|List|UseGeneratedKeys)?$/, INSERT],
    [/^updateBy(Id|PrimaryKey(Selective)?)$/, UPDATE],
    [/./, SQL],
  ),
  ...database(
    { library: 'MyBatis-Plus', types: [MYBATIS_PLUS] },
    [['save', 'saveBatch', 'insert'], INSERT],
    [['saveOrUpdate', 'saveOrUpdateBatch'], SAVE],
    [['updateById', 'updateBatchById'], UPDATE],
    [/^(update|remove|delete)/, CLAIM],
    [/^(get(One|ById|Opt)|list|count|exists|one|select[A-Z])/, READ],
  ),
  ...database(
    {
      library: 'SqlSession',
      types: [/^org\.(apache\.ibatis\.session\.SqlSession|mybatis\.spring\.SqlSessionTemplate)$/],
    },
    [['insert', 'update', 'delete'], CLAIM],
    [/^select/, READ],
  ),
];

const MONGO = [
  ...database(
    { library: 'MongoTemplate', types: [/^org\.springframework\.data\.mongodb\.core\.Mongo(Template|Operations)$/] },
    [['insert', 'insertAll', 'insertOne', 'insertMany'], INSERT_DOCUMENT],
    [['save'], { ...INSERT_DOCUMENT, mode: 'save' }],
    [['updateFirst', 'updateMulti', 'upsert', 'findAndModify', 'updateOne', 'updateMany'], UPDATE_DOCUMENT],
    [['remove', 'findAndRemove', 'findAndReplace'], CLAIM],
    [/^(find|exists|count|aggregate)/, READ],
  ),
  ...database(
    { library: 'MongoCollection', types: [/^com\.mongodb\.(client\.)?Mongo(Clients?|Database|Collection)$/] },
    [['insertOne', 'insertMany'], INSERT_DOCUMENT],
    [['updateOne', 'updateMany', 'findOneAndUpdate'], UPDATE_DOCUMENT],
    [/^(replaceOne|delete(One|Many)|findOneAnd(Delete|Replace)|bulkWrite)$/, CLAIM],
    [['find', 'countDocuments', 'aggregate'], READ],
  ),
];

const REDIS = [
  ...database(
    {
      library: 'RedisTemplate',
      types: [/^org\.springframework\.data\.redis\.core\.(?!Reactive)\w*(Template|Operations)$/],
    },
    [['increment', 'decrement', 'incrementScore'], INCREMENT],
    [
      /^(set(IfAbsent|IfPresent|Bit)?|put(All|IfAbsent)?|add(IfAbsent)?|getAnd\w+|delete|remove|expire|execute|(left|right)P\w+)$/,
      CLAIM,
    ],
    [['get', 'multiGet', 'getBit', 'hasKey', 'isMember', 'members', 'entries', 'score', 'range', 'size'], READ],
  ),
  ...database(
    { library: 'Jedis', types: [/^redis\.clients\.jedis\.(Unified)?Jedis(Pool|Pooled|Cluster)?$/] },
    ...REDIS_COMMANDS,
  ),
  ...database(
    {
      library: 'Lettuce',
      types: [/^io\.lettuce\.core\.(cluster\.)?(Redis\w*Client|api\.(Stateful\w+|sync\.\w+))$/],
      notVia: ['async', 'reactive'],
    },
    ...REDIS_COMMANDS,
  ),
  ...database(
    {
      library: 'Redisson',
      types: [
        /^org\.redisson\.(Redisson|api\.(RedissonClient|R(Atomic\w+|Bucket|BloomFilter|Map(Cache)?|Set(Cache)?)))$/,
      ],
    },
    [/^((in|de)crementAndGet|getAnd(Increment|Decrement|Add)|addAndGet|addScore)$/, INCREMENT],
    [/^(set|trySet|(set|put|fastPut)IfAbsent|put|fastPut|add|tryAdd|compareAndSet|getAndSet|delete|remove)$/, CLAIM],
    [['get', 'isExists', 'contains', 'containsKey'], READ],
  ),
];

export const JVM_DATA: readonly EffectEntry[] = [...SQL_CLIENTS, ...OBJECT_MAPPERS, ...MONGO, ...REDIS, ...JVM_STORES];
