import { MISCONCEPTIONS } from '../../catalog/settings/mistakes';
import type { SettingSpec } from '../../catalog/settings/model';
import { quote } from '../../config/advice';
import { formatOf } from '../../config/entries';
import type { Constant } from '../../program/values';
import { type Edit, insertLinesAbove, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import type { Remedy } from '../consumer';
import type { SettingFault } from '../facts/setting-facts';
import { convertedByBoot } from './boot-values';
import { either, numberMeant, type Objection } from './client-values';
import { nearestValue } from './guess';

export const FAILS_TO_START = 'the consumer fails to start';

/** What a build, a template engine or a secret store fills in before the client sees it. */
const TEMPLATE = /\$[{(A-Za-z_]|\{[{%]|#\{|^<.*>$|^\{.*\}$|^@.*@$|^%.*%$|^__|^ENC\(|^\?+$/;
const STAND_IN = /^[A-Z]+(_[A-Z]+)+$/;

const TRAILING_COMMENT = /(?<=\S)(\s*#(?!\{)|\s+\/\/)\s*(.*)$/;

export const remedyOf = (title: string, edits: Edit[] | undefined, keepsBehaviour = false): Remedy[] =>
  edits ? [{ title, edits, keepsBehaviour }] : [];

/** Writes a text over a constant, quoted as that one is. */
export function rewrite({ site, bare, derived }: Constant, text: string): Edit[] | undefined {
  if (derived) return undefined;
  const mark = bare ? '' : /^(["'`]).*\1$/.exec(textOf(site))?.[1];
  return mark === undefined ? undefined : [replace(site, mark + text + mark)];
}

const BOOT_WANTS: Partial<Record<SettingSpec['type'], string>> = {
  duration: 'a whole number with one unit, such as 1500ms',
  size: 'a whole number of B, KB or MB',
  int: 'a plain whole number',
  double: 'a number',
};

/** Why Boot cannot convert a text for one of its own keys, if it cannot. */
export function bootObjection(spec: SettingSpec, text: string): Objection | undefined {
  if (convertedByBoot(spec, text) !== undefined) return undefined;
  const values = spec.type === 'boolean' ? ['true', 'false'] : spec.values;
  if (values) return { wanted: either(values), meant: nearestValue(text, values) };
  const number = numberMeant(text, spec.unit);
  const meant = number === undefined ? undefined : `${number}${spec.type === 'duration' ? 'ms' : ''}`;
  return { wanted: BOOT_WANTS[spec.type] ?? 'valid', meant };
}

/** The comment after a value in a .properties file, which is no comment there. */
export const commentIn = (site: Site): RegExpExecArray | null =>
  formatOf(site.source.path) === 'properties' ? TRAILING_COMMENT.exec(textOf(site)) : null;

function commentFault(name: string, site: Site, { index, 2: remark = '' }: RegExpExecArray): SettingFault {
  const edits = [
    ...(remark.trim() ? [insertLinesAbove(site, [`# ${remark.trim()}`])] : []),
    replace({ ...site, start: site.start + index }, ''),
  ];
  return {
    site,
    cause: `A .properties file has no trailing comments: this one is part of the value of ${name}`,
    effect: FAILS_TO_START,
    advice: 'Put the comment on a line of its own.',
    remedies: () => (/[\r\n]/.test(textOf(site)) ? [] : remedyOf('Move the comment to its own line', edits, true)),
  };
}

/** The fault in a setting's value, if `objectTo` finds one that no template explains. */
export function valueFaults(
  name: string,
  known: Constant,
  objectTo: (text: string) => Objection | undefined,
  write = (text: string): Edit[] | undefined => rewrite(known, text),
): SettingFault[] {
  const { site, assumed } = known;
  const text = String(known.value).trim();
  const objection = text === '' ? undefined : objectTo(text);
  if (!objection) return [];
  const comment = commentIn(site);
  if (comment) return [{ ...commentFault(name, site, comment), assumed }];
  const { wanted, meant } = objection;
  if (TEMPLATE.test(text) || (known.bare && !meant && STAND_IN.test(text))) return [];
  // A stray backslash joins the next entry to this one, and that may be a secret.
  const shown = text.replace(/(?<==).+/s, '…');
  const misconception = MISCONCEPTIONS.find(({ key, value }) => key === name && value.test(text));
  return [
    {
      site,
      setting: name,
      cause: `${name} is ${quote(shown)} but must be ${wanted}`,
      effect: FAILS_TO_START,
      advice: meant === undefined ? (misconception?.advice ?? '') : `Did you mean ${meant}?`,
      assumed,
      remedies: () => (meant === undefined ? [] : remedyOf(`Change to ${meant}`, write(meant))),
    },
  ];
}
