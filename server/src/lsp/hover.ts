import { type CancellationToken, MarkupKind, type Position } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Explanation, Place } from '../service/assist/help';
import type { ConsumerReport, Details, Unknown } from '../service/report';
import { groupBy } from '../text/group';
import { capitalised } from '../text/names';
import type { Site } from '../text/source';
import { settingAt } from './assist';
import { pathOf, rangeOf } from './documents';
import { escapeMarkdown, link, table } from '../text/markdown';
import type { Session } from './session';

const MAX_UNKNOWNS = 8;

/** The consumers whose site is on this position's line. */
export async function consumersAt(
  { workspace }: Session,
  uri: string,
  { line }: Position,
  token?: CancellationToken,
): Promise<ConsumerReport[]> {
  return (await workspace.consumersIn(pathOf(uri) ?? '', token)).filter(({ site }) => {
    const { start, end } = rangeOf(site);
    return start.line <= line && line <= end.line;
  });
}

export function offerHover(session: Session): void {
  session.connection.onHover(async ({ textDocument, position }, token) => {
    const setting = await settingAt(session, { textDocument, position }, token);
    if (setting)
      return { contents: { kind: MarkupKind.Markdown, value: settingMarkdown(setting) }, range: rangeOf(setting.site) };
    const consumers = await consumersAt(session, textDocument.uri, position, token);
    if (consumers.length === 0) return null;
    return { contents: { kind: MarkupKind.Markdown, value: consumersMarkdown(consumers) } };
  });
}

function linkTo(text: string, site: Site | undefined): string {
  if (!site) return escapeMarkdown(text);
  const { line, character } = site.source.position(site.start);
  return link(text, `${URI.file(site.source.path).toString()}#L${line + 1},${character + 1}`);
}

const linksTo = (places: Place[]): string => places.map(({ text, site }) => linkTo(text, site)).join(', ');

function settingMarkdown({ name, meaning, facts, inForce, overrides, isEarly }: Explanation): string {
  const blocks = [
    `**${escapeMarkdown(name)}**${meaning ? `: ${escapeMarkdown(meaning)}` : ''}`,
    escapeMarkdown(facts.join(' ')),
    table(
      ['In force', 'From', 'For'],
      inForce.map(({ value, origin, overridesThis, readers }) => [
        escapeMarkdown(value),
        `${linksTo([origin])}${overridesThis ? ', which overrides this' : ''}`,
        linksTo(readers),
      ]),
    ),
    overrides.length > 0 && `It overrides ${linksTo(overrides)}.`,
    isEarly && 'Pollwise is still checking which consumers it applies to.',
  ];
  return blocks.filter(Boolean).join('\n\n');
}

/** Each name once, and each reason once. What an assumed setting rests on is left to its row, if it has one. */
function unknownsMarkdown(unknowns: Unknown[], rows: Details['settings']): string | undefined {
  const reasonOf = ({ kind, name, reason }: Unknown): string =>
    kind === 'setting' && rows.some((row) => row.name === name && row.value !== 'unknown') ? 'assumed' : reason;
  const distinct = [...groupBy(unknowns, ({ name, reason }) => `${name} ${reason}`).values()].flatMap((alike) =>
    alike.slice(0, 1),
  );
  const shown = [...groupBy(distinct.slice(0, MAX_UNKNOWNS), reasonOf)].map(
    ([reason, all]) => `${all.map(({ name, site }) => linkTo(name, site)).join(', ')} (${escapeMarkdown(reason)})`,
  );
  if (distinct.length > MAX_UNKNOWNS) shown.push(`and ${distinct.length - MAX_UNKNOWNS} more`);
  return shown.length > 0 ? `**Not known:** ${shown.join('; ')}.` : undefined;
}

function partsOf(consumer: ConsumerReport): { verdicts: string; settings: string[][]; calls: string } {
  const { summary, settings, calls } = consumer.details();
  const { verdict, reasons } = consumer.delivery();
  const verdicts = [
    // One paragraph, as a hover is only about a dozen lines high.
    `**Poll budget:** ${escapeMarkdown(summary.join(' '))}`,
    `**Delivery: ${verdict}.** ${escapeMarkdown(reasons.map(capitalised).join('. '))}.`,
    unknownsMarkdown(consumer.unknowns(), settings),
  ];
  return {
    verdicts: verdicts.filter(Boolean).join('\n\n'),
    settings: settings.map(({ name, value, origin, site }) => [
      escapeMarkdown(name),
      escapeMarkdown(value),
      linkTo(origin, site),
    ]),
    calls: table(
      ['Call', 'Time', 'Evidence'],
      calls.map(({ name, time, evidence, site }) => [
        linkTo(name, site),
        escapeMarkdown(time),
        escapeMarkdown(evidence),
      ]),
    ),
  };
}

/** A wrapper's callers may differ only in where their settings are written, and then share one account. */
export function consumersMarkdown(consumers: ConsumerReport[]): string {
  const accounts = groupBy(consumers.map(partsOf), ({ verdicts, settings, calls }) =>
    JSON.stringify([verdicts, calls, settings.map(([name, value]) => [name, value])]),
  );
  return [...accounts.values()]
    .map((alike) => {
      const settings = alike[0]?.settings.map((row, at) => {
        const origins = new Set(alike.map((each) => each.settings[at]?.[2]));
        return row.with(2, [...origins].join(', '));
      });
      const blocks = [alike[0]?.verdicts, table(['Setting', 'Value', 'From'], settings ?? []), alike[0]?.calls];
      return blocks.filter(Boolean).join('\n\n');
    })
    .join('\n\n---\n\n');
}
