// One JAAS entry, `Module flag name="value" …;`, as Kafka's JaasConfig reads it with a StreamTokenizer.

const TOKEN =
  /\s+|\/\/.*|\/\*[^]*?\*\/|(?<mark>[=;])|(?<quote>["'])(?<quoted>(?:\\.|(?!\k<quote>)[^\\\r\n])*)\k<quote>|(?<word>[\p{L}\p{N}_$.-]+)|(?<stray>[^])/gu;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const FLAG = /^(required|requisite|sufficient|optional)$/i;

export type JaasOptions = Map<string, string>;

const unescape = (text: string): string =>
  text.replace(/\\(?:([0-3][0-7]{0,2}|[4-7][0-7]?)|(.))/gu, (_, octal: string | undefined, other: string) =>
    octal ? String.fromCharCode(parseInt(octal, 8)) : (ESCAPES[other] ?? other),
  );

/** `refuse` gets what is wrong, in words that quote nothing of the text. */
export function parseJaas(text: string, refuse: (problem: string) => never): JaasOptions {
  const tokens = Array.from(text.matchAll(TOKEN)).flatMap(({ groups: { mark, quoted, word, stray } = {} }) => {
    if (stray)
      refuse(/["']/.test(stray) ? 'has a quote that is not closed' : 'has a value that needs straight quotes round it');
    const value = quoted === undefined ? word : unescape(quoted);
    return (mark ?? value) === undefined ? [] : [{ mark, value }];
  });
  const end = tokens.findIndex(({ mark }) => mark === ';');
  if (end >= 0 && tokens.slice(end).some(({ mark }) => mark !== ';')) refuse('goes on after its semicolon');
  const [module, flag, ...rest] = end < 0 ? tokens : tokens.slice(0, end);
  if (!module?.value || !FLAG.test(flag?.value ?? ''))
    return refuse('does not begin with a login module and "required"');
  const options = new Map<string, string>();
  for (let at = 0; at < rest.length; at += 3) {
    const [name, equals, value] = rest.slice(at, at + 3);
    if (!name?.value || equals?.mark !== '=' || value?.value === undefined) {
      return refuse('has an option that is not written name="value"');
    }
    options.set(name.value, value.value);
  }
  if (end < 0) refuse('does not end with a semicolon');
  return options;
}
