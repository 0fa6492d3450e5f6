const DUPLICATE_KEY =
  /Duplicate|DataIntegrityViolation|ConstraintViolation|IntegrityError|EntityExists|Unique_?(Constraint|Violation)|ConditionalCheckFailed|\b(23505|23000|P2002|E?11000|1062|ER_DUP_ENTRY)\b|"23"/i;

/** Whether the text of a catch clause shows that it handles a unique key's violation. */
export const isDuplicateKeyHandler = (text: string): boolean => DUPLICATE_KEY.test(text);

const SEEN_CHECK =
  /seen|duplicate|already|dedup|idempot|(is|was|has|been|not|mark|as)(processed|handled|sent)|^(try)?(claim|acquire)|^(is|mark)(new|first)|first(time|delivery)/i;

const NAMES_A_KEY = /^((set|get|with|build|generate|create|make|new)\w+|idempotency)(key|id|token)$/i;

/** Whether a function's name says that it tells a new record from one seen before. */
export const isSeenCheck = (name: string): boolean => SEEN_CHECK.test(name) && !NAMES_A_KEY.test(name);

/** Whether a function's name says that it throws for a record seen before. */
export const isSeenAssertion = (name: string): boolean =>
  /^(assert|ensure|require|verify|check|throwIf|reject)/i.test(name) && isSeenCheck(name);

/** Whether a method, named with its class, is the stage of a pipeline that drops what was seen before. */
export const isDedupStage = (name: string): boolean =>
  /(dedup|idempoten)\w*(action|step|stage|filter|processor|interceptor)\.(process|handle|execute|apply|(do)?filter)$/i.test(
    name,
  );

/** Whether a function's name says that it tells the service's own people of a fault. A second such message is harmless. */
export const reportsFault = (name: string): boolean =>
  /^(send|notify|report|post|alert)(Slack)?(Error|Exception)(Alert|Message|Notification|Report|Log|To[A-Z]\w*)?$/.test(
    name,
  ) || /slack\w*(dlt|dlq|deadletter)|(dlt|dlq|deadletter)\w*(alert|alarm|slack)/i.test(name);

/** Whether a library's method asks a cache or a filter if it holds a key. */
export const asksCache = (name: string): boolean => /^(getIfPresent|containsKey|mightContain)$/.test(name);

/** Whether an annotation's name says that an aspect skips what was seen before. */
export const isDedupAspect = (name: string): boolean => /idempot|dedup/i.test(name);

/** Whether code opens a transaction by hand, or lists the queries of one. */
export const beginsTransaction = (text: string): boolean =>
  /["'`](begin|start transaction)\b|(begin|start)Transaction(Async)?\(|setAutoCommit\(false|\.(begin|transaction)\(\)|\$transaction\(\[|\.atomic\b/i.test(
    text,
  );

const wordsOf = (text: string): string[] => text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];

const PROGRESS = /^(status|state|version|pending|(un)?(processed|handled|applied|paid|sent|notified)|done|completed)$/i;
const EXCLUSION = /^(ne|nin|not|lt|null)$/i;

/** Whether a filter's text tests how far something has got, so that it may match only the first time. */
export const testsProgress = (text: string): boolean =>
  wordsOf(text).some((word) => PROGRESS.test(word) || EXCLUSION.test(word));

/** Whether a stored field says how to reach someone, and so nothing of what was done for them. */
export const isContactDetail = (name: string): boolean =>
  /(mail|address|phone|number|mobile|token|locale|language|name|enabled|opt(ed)?_?(in|out))$/i.test(name);

/** Whether a field counts a row's saves, for optimistic locking. */
export const isRowVersion = (name: string): boolean => /^_*(version|revision|v)$/i.test(name);
