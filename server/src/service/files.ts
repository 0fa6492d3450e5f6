import { SOURCE_EXTENSIONS } from '../workspace/stacks';

export const wantedExtensions: readonly string[] = [
  ...SOURCE_EXTENSIONS,
  ...['.properties', '.yml', '.yaml', '.json', '.xml', '.sql', '.ddl', '.cql', '.prisma', '.env'],
  // What Python's configparser reads.
  ...['.ini', '.cfg', '.conf'],
  // What Go's decoders read besides.
  '.toml',
];

/** Besides variants of `.env`, what tells that a service's own config is kept out of the repository. */
const WANTED_NAME = /^(\.env\.|\.gitignore$|application.*[._-](example|sample|template|dist)$)/;

export const isWanted = (name: string): boolean =>
  wantedExtensions.includes(name.slice(name.lastIndexOf('.'))) || WANTED_NAME.test(name);

const CONSUMER_KEYS =
  /^[ \t]*(bootstrap\.servers|max\.poll\.|auto\.offset\.reset|enable\.auto\.commit|(key|value)\.deserializer|session\.timeout\.ms)/m;

/** Whether an open file is reason enough to start an analysis. A consumer's own .properties may never name Kafka. */
export function suggestsKafka(path: string, text: string): boolean {
  const namesKafka = /kafka|\/sarama\b|twmb\/franz-go/i.test(text);
  if (/\.ya?ml$/.test(path)) return namesKafka && /^["']?(spring|mp)\b/m.test(text);
  if (!path.endsWith('.properties')) return namesKafka;
  const isBegun = /(consumer|kafka)[^/]*$/i.test(path) && !/^[ \t]*[\w.-]+[ \t]*[=:][ \t]*\S/m.test(text);
  return namesKafka || isBegun || CONSUMER_KEYS.test(text);
}
