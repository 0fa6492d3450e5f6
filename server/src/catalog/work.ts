import { uncapitalised } from '../text/names';

/** What the name of a call says of its part in handling a record. */

const wordsOf = (name: string): string[] =>
  name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g)?.map((word) => word.toLowerCase()) ?? [];

const ASIDE =
  /^(log(s|ger|ging)?|console|system|print(ln|f)?|debug|trace(r)?|tracing|span|mdc|metrics?|meter|counter|gauge|histogram|timer|stats?|statsd|statistics?|telemetry|monitor(ing)?|latency|sentry|audit|assert(ions?)?)$/;

/** Whether a call, or what it is made on, only reports: a log, a metric, a trace. `saveLog` does more. */
export const isAside = (name: string): boolean =>
  name.split('.').some((part) => wordsOf(part).some((word) => ASIDE.test(word)) && !STORES.test(uncapitalised(part)));

const STORES = /^(save|store|persist|insert|index|handle|process|consume)/;

const ACTS =
  /^(do|on|try)?(handle|process|save|store|persist|insert|upsert|update|delete|write|index|apply|execute|dispatch|deliver|forward|publish|send|post|notify|ingest|import|sync|consume|charge|ship|upload|flush|bulk|run|work)/i;

/** Whether a name says that the call does something, whatever becomes of its result. */
export const acts = (name: string): boolean => ACTS.test(name);

const PREPARES =
  /^(get|set|is|has|to|as|of|from|with|add|put|push|append|remove|parse|read|decode|deserialize|convert|map|format|build|extract|validate|check|require|verify|ensure|copy|assign|fill|mark|track|remember|increment|inc|count|record|observe|offer|sort|clear|resolve|reject|acquire|release|lock|unlock|close|reset|register|complete)(?![a-z])/;

/** Whether a name says that the call only reads, checks or keeps books. */
export const prepares = (name: string): boolean => PREPARES.test(uncapitalised(name));

const DECODES =
  /^(get|is|has|to|as|of|from|parse|read|decode|deserialize|convert|map|format|extract|validate|check|require|equals|contains|value|singleton|records|poll|[A-Z]\w*)(?![a-z])/;

/** Whether a name says that the call only gets at a record's content. */
export const decodes = (name: string): boolean => DECODES.test(name);

/** Whether a test's text asks if the consumer should shut down. */
export const asksToStop = (text: string): boolean => /running|shut|stop|interrupt|clos|cancel|abort/i.test(text);

/** Whether a name says that the call waits for work begun earlier. */
export const waits = (name: string): boolean =>
  /^(a?wait|drain|join|onIdle|onEmpty|idle|settle|quiesce|invokeAll|onSpinWait|park|yield|when(All|Any))/.test(
    uncapitalised(name),
  );
