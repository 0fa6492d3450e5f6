import { type CancellationToken, MarkupKind, type Position } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Explanation, Place } from '../service/assist/help';
import type { ConsumerReport, Unknown } from '../service/report';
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
    const value = consumers.map((consumer) => consumerMarkdown(consumer)).join('\n\n---\n\n');
    return { contents: { kind: MarkupKind.Markdown, value } };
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

function unknownsMarkdown(unknowns: Unknown[]): string | undefined {
  const shown = unknowns
    .slice(0, MAX_UNKNOWNS)
    .map(({ name, reason, site }) => `${linkTo(name, site)} (${escapeMarkdown(reason)})`);
  const more = unknowns.length - shown.length;
  return shown.length > 0 ? `**Not known:** ${shown.join(', ')}${more > 0 ? `, and ${more} more` : ''}.` : undefined;
}

function consumerMarkdown(consumer: ConsumerReport): string {
  const { summary, settings, calls } = consumer.details();
  const { verdict, reasons } = consumer.delivery();
  const blocks = [
    // One paragraph, as a hover is only about a dozen lines high.
    `**Poll budget:** ${escapeMarkdown(summary.join(' '))}`,
    `**Delivery: ${verdict}**, as ${escapeMarkdown(reasons.join('; '))}.`,
    unknownsMarkdown(consumer.unknowns()),
    table(
      ['Setting', 'Value', 'From'],
      settings.map(({ name, value, origin, site }) => [
        escapeMarkdown(name),
        escapeMarkdown(value),
        linkTo(origin, site),
      ]),
    ),
    table(
      ['Call', 'Time', 'Evidence'],
      calls.map(({ name, time, evidence, site }) => [
        linkTo(name, site),
        escapeMarkdown(time),
        escapeMarkdown(evidence),
      ]),
    ),
  ];
  return blocks.filter(Boolean).join('\n\n');
}
