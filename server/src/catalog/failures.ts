import { uncapitalised } from '../text/names';

/** What the names of exceptions, topics and calls say about failures. */

/** What can fail: a store, a call to another service, or a send to Kafka. */
export type Dependency = 'database' | 'remote' | 'kafka';

const EVERYTHING = /^(Base)?Exception$|^(Throwable|RuntimeException)$/;
const OF_A_FUTURE = /^(Execution|Completion|Timeout)Exception$/;

/** The exceptions by which a dependency says that it is down, and not that it refuses this one record. */
const OUTAGES: Record<Dependency, RegExp> = {
  database:
    /^(SQL|(Transient)?DataAccess|Persistence|Hibernate|Mongo|Jedis|Redis|Sql|Db|DbUpdate|Npgsql)Exception$|^(Operational|Database|SQLAlchemy|PyMongo|Redis)Error$/,
  remote:
    /^(RestClient|ResourceAccess|HttpServerError|WebClient(Re(quest|sponse))?|Feign|StatusRuntime|Mail|Messaging|Stripe|Sdk(Client)?|Connect|SocketTimeout|(Http)?Request|SMTP)Exception$|^(Connection|Request|Client)Error$/,
  kafka: /^(Kafka(Producer)?|Produce)Exception$|^KafkaError$/,
};

/** Beside any other library, a catch of `IOException` is there for a parser. */
const THROWS_IO = /^(HttpClient|OkHttp|URL(Connection)?|Retrofit|Elasticsearch|SendGrid)$/;

export const catchesEverything = (types: readonly string[]): boolean =>
  types.length === 0 || types.some((type) => EVERYTHING.test(type));

export const catchesOutage = (types: readonly string[], dependency: Dependency, library: string): boolean =>
  types.some(
    (type) =>
      OUTAGES[dependency].test(type) || OF_A_FUTURE.test(type) || (type === 'IOException' && THROWS_IO.test(library)),
  );

/** Whether an exception asks a thread to stop or to join its group again, and so says nothing of a record. */
export const isControlException = (type: string): boolean =>
  /^(Interrupt(ed)?|Wakeup|Cancellation|(Operation|Task)Canceled|CommitFailed|RebalanceInProgress)Exception$|^(KeyboardInterrupt|SystemExit|(Cancelled|CommitFailed)Error)$/.test(
    type,
  );

export const isDecodingException = (type: string): boolean =>
  /^(Value|Unicode\w*|Validation)Error$|Json|JSON|Jackson|Pars|erializ|Mapping|MismatchedInput|InvalidProtocolBuffer|^(IO|Kafka)Exception$/.test(
    type,
  );

const words = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])|[^a-zA-Z]+/g, ' ').toLowerCase();

export const isDeadLetterName = (name: string): boolean =>
  /\b(dl[qt]|dead|deadletters?|parking|parked|quarantined?|poison)\b/.test(words(name));

/** Whether a topic's name, or that of the variable which holds it, says that records wait there to be handled. */
export const isForwardName = (name: string): boolean =>
  isDeadLetterName(name) || /\b(retry|retries|spill(over)?|overflow)\b/.test(words(name));

/** The same, of a topic that a catch sends the record to. */
export const isErrorName = (name: string): boolean => /err|fail|invalid|reject|backup|fallback/i.test(name);

/** The options and calls by which a retry library is told never to give up, and those that narrow what it retries. */
export const RETRY_OPTIONS = {
  forever: ['forever', 'infiniteRetry', 'AlwaysRetryPolicy'],
  narrowing: [
    'retryFor',
    'include',
    'includes',
    'value',
    'retryOn',
    'shouldRetry',
    'maxRetryTime',
    'signal',
    'timeout',
  ],
};

/** Whether code speaks of how often, or for how long, something has been tried. */
export const speaksOfAttempts = (code: string): boolean =>
  /\b(attempts?|tries|retries|retried|retry|redeliver\w*|deliveries|hops?|ttl|deadline|expire\w*|elapsed|exhausted|headers?)\b/.test(
    words(code),
  );

/** Whether a topic is for people or dashboards, so that nothing will handle the record from it. */
export const isReportName = (name: string): boolean =>
  /\b(audit|logs?|alerts?|metrics?|notif\w*|monitor\w*)\b/.test(words(name));

const LOGGER = /\b(log|logger|logging|console|winston|pino|debug|trace|system (out|err)|std(out|err))\b/;
const LOGS =
  /^(log([A-Z]\w+)?|information|writeLine|(error|warn|info|debug|trace|fatal)[fv]?|warning|severe|fine\w*|trace(Error|Warning|Information)|flush|verbose|crit(ical)?|exception|print\w*|write|child|at[A-Z]\w*|set(Cause|Message)|add(KeyValue|Argument))$/;
const GAUGE =
  /\b(sentry|metrics?|meter|counter|statsd|stats|histogram|gauge|telemetry|span|tracer|apm|newrelic|mdc|string builder)\b/;
const KEEPS = /^(save|insert|persist|store|create|push|offer|enqueue|send|publish|emit|add$)/;

/** Whether a call on a receiver of this text is a log line, a metric or a trace. `failureLog.append` keeps something. */
export const isReportCall = (receiver: string, method: string): boolean =>
  (LOGGER.test(words(receiver)) && LOGS.test(uncapitalised(method))) ||
  (GAUGE.test(words(receiver)) && !KEEPS.test(uncapitalised(method)));

/** Calls that only read, format, print or wait. */
export const READS =
  /^((get|is|has|to|as)[A-Z]\w*|get|key|value|topic|partition|offset|timestamp|headers|size|count|length|name|id|format(ted)?|valueOf|stringify|writeValueAsString|String|Number|BigInt|equals|contains|includes|startsWith|substring|slice|trim|join|min|max|pow|random|now|currentTimeMillis|nanoTime|of[A-Z]\w*|printStackTrace|print(ln)?|p?print_exc|format_exc|str|repr|len|type|decode|sleep|delay|setTimeout|observe|startTimer|debug|log(Error|Warn\w*)?|Sleep|Delay|ToString|inc|labels|Inc|WithLabels|Is|As|Error|Sprintf|capture_?[eE]xception|exc_info|format_exception|time|monotonic|perf_counter|isinstance|getattr|dumps|inspect|From(Milliseconds|Seconds|Minutes))$/;

/** More of those: they work on text or on an error. */
export const FORMATS =
  /^(split|replace(All)?|strip|lower|upper|concat|Format|Substring|GetType|Errorf|Since|Now|Err|take|orEmpty|format_tb|log_(error|exception|warning))$/;

/** Whether a call adds to a count of failures or of records. A count of attempts may bring on a retry. */
export const isCountCall = (receiver: string, method: string, args: string): boolean =>
  !speaksOfAttempts(`${receiver} ${args}`) &&
  (/^(increment(AndGet)?|getAndIncrement|Increment|AddU?[iI]nt(32|64))$/.test(method) ||
    (/^(Add|addAndGet)$/.test(method) && /^1(,|$)/.test(args)));

/** Whether a call ends a unit of work with a store, or marks a trace as failed. */
export const isTidyCall = (receiver: string, method: string): boolean =>
  (/^(close|dispose|abortTransaction|endSession)$/.test(uncapitalised(method)) &&
    /\b(db|conn|connection|cur|cursor|tx|transaction|db session)$/.test(words(receiver).trim())) ||
  (/^(SetStatus|SetTag|(Add|Record)Exception)$/.test(method) && /\bactivity\b/.test(words(receiver)));

/** Whether a variable is named as a note of the latest failure, for a status page. */
export const isStatusName = (name: string): boolean =>
  /\blast (error|err|failure|exception)( (at|time|timestamp|message|msg))?$/.test(words(name).trim());

/** Whether an exception comes from reading a record, and so says nothing of its handling. */
export const isReadingException = (type: string): boolean =>
  type === 'ConsumeException' || /Json|JSON|Jackson|erializ|InvalidProtocolBuffer/.test(type);

/** Calls that move the offset on, hold back later records or tidy up, and so save no record. */
export const TIDIES =
  /^(acknowledge|commit(A?[sS]ync|Offsets\w*)|resolveOffset|heartbeat|rollback|release|putconn|pause|resume|Commit|StoreOffset|CommitMessages?|CommitRecords|StoreMessage|Mark(Message|CommitRecords)|Rollback(Async)?|Release)$/;

/** Whether the name of a call that is out of sight says that it stores or sends what it is given. */
export const soundsLikeWrite = (name: string): boolean =>
  /^(save|insert|update|upsert|persist|store|write|index|delete|send|publish|post|charge|pay|book)(?![a-z]|Of|ValueAs|Line|To[A-Z])/.test(
    uncapitalised(name),
  );

/** The same, or that it handles that in some way. */
export const soundsLikeWork = (name: string): boolean =>
  soundsLikeWrite(name) || /^(process|handle|dispatch)(?![a-z])/.test(uncapitalised(name));

const STORE = /\b(repo|repository|dao|db|database|store|storage|collection|table|bucket|prisma|knex)\b/;
const USE_CASE = /\b(service|svc|use ?cases?|uc|interactor|handler|processor)\b/;
const SERVICE = /\b(client|service|svc|api|model|session|es|writer|sink|indexer)\b/;

/** Whether a call that is out of sight stores, sends or handles something. Maps and lists have an `update` or an `index` too. */
export function soundsLasting(receiver: string, name: string): boolean {
  const [on, verb] = [words(receiver), uncapitalised(name)];
  if (/^(update|index|delete|write)$/.test(verb)) return STORE.test(on) || SERVICE.test(on);
  if (/^(create|register|exec(ute)?)(?![a-z]|(Async)?Scope)/.test(verb) && USE_CASE.test(on)) return true;
  if (/^exec(ute(many)?|_batch)$/.test(verb) && /\bcur(sor)?$/.test(on)) return true;
  if (name === 'commit') return /\b(db|conn|connection|session)$/.test(on);
  if (/^(invoke|accept|apply|call)(Async)?$/.test(verb)) return isHandlerName(receiver);
  if (/^find\w+And(Update|Replace|Delete)$/.test(verb)) return true;
  if (/^(create|add|put|remove|bulk|exec(ute)?)(?![a-z])/.test(verb)) return STORE.test(on);
  return soundsLikeWork(name) || /^(notify(?!All|$)|upload|ingest|deliver)(?![a-z])/.test(verb);
}

/** Whether a function that is called through a variable or an interface is named as the handler of a record. */
export const isHandlerName = (name: string): boolean =>
  !/^(get|find|resolve|add|set|new|with)(?![a-z])/.test(uncapitalised(name)) &&
  /\b(handlers?|callback|processor)( (fn|func|method))?$|^(consume|on (message|event|record))\b/.test(
    words(name).trim(),
  );

/** Whether a variable is named only as a function, which is the handler where it is given the record. */
export const isFunctionName = (name: string): boolean => /^(fn?|func|cb|h|action|listener)$/.test(name);

/** Whether the code of a call says that it passes a record on, to be handled later. */
export const speaksOfForwarding = (code: string): boolean =>
  isDeadLetterName(code) || /\b((retry|error) (topic|queue)|to retry)\b/.test(words(code));

/** Whether a remote call's name says that it changes nothing. */
export const isRemoteRead = (name: string): boolean => /^(get|find|list|search|query|head|lookup|load)/i.test(name);

export const isCache = (library: string): boolean => /Redis|Jedis|Lettuce/.test(library);

/** Libraries' deserializers of structured formats, which throw on a record of another shape. */
export const isStrictDeserializer = (name: string): boolean =>
  /(Json|JSON|Jackson|Gson|ObjectMapper|Avro|Proto|Thrift|Xml|Fhir|CloudEvent|SchemaRegistry)\w*Deserializer$/.test(
    name,
  ) && !/Safe|Error|Fail|Toleran|Lenient|Null|Skip|Optional|Try|Logging/i.test(name);
