import { createColors } from 'picocolors';
import type { Finding, Fix, Report, Severity } from '../service/report';
import type { Site } from '../text/source';
import type { AppliedFix } from './fix';
import { frameLines } from './frame';
import { placeOf } from './place';
import { printable, shownPath } from './terminal';

type Colours = ReturnType<typeof createColors>;

const tints = { error: 'red', warning: 'yellow', information: 'blue' } as const;
const flags: Record<Fix['safety'], string> = { safe: ' [--fix]', unsafe: ' [--fix --unsafe]', manual: '' };

export function formatText(report: Report, fixed: AppliedFix[] | undefined, coloured: boolean): string {
  const colours = createColors(coloured);
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [colours.bold(title), ...items.map((item) => `  ${printable(item)}`)] : [];
  const paragraphs = [
    ...report.findings.map((finding) => findingLines(finding, colours)),
    list(
      'Consumers',
      report.consumers.map(({ site, headline }) => `${location(site)}  ${headline}`),
    ),
    list(
      'Fixed',
      fixed?.map(({ rule, title, paths }) => `${paths.map(shownPath).join(', ')}  ${rule}: ${title}`) ?? [],
    ),
    list(
      'Skipped',
      report.skipped.map(
        ({ path, reason, internal, partly }) =>
          `${shownPath(path)}  ${internal ? 'internal error: ' : partly ? 'read only in part: ' : ''}${reason}`,
      ),
    ),
    [colours.bold(summary(report, fixed))],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function findingLines(finding: Finding, colours: Colours): string[] {
  const { bold, dim, green } = colours;
  const tint = colours[tints[finding.severity]];
  const frame = frameLines(finding.site);
  const margin = ' '.repeat(String(frame.at(-1)?.number).length);
  return [
    `${bold(tint(`${finding.severity}[${finding.rule}]`))}: ${printable(finding.message)}`,
    `${margin}${dim('-->')} ${printable(location(finding.site))}`,
    dim(`${margin} |`),
    ...frame.flatMap(({ number, code, underline }) => [
      `${dim(`${String(number).padStart(margin.length)} |`)} ${code}`.trimEnd(),
      ...(underline ? [`${dim(`${margin} |`)} ${tint(underline)}`] : []),
    ]),
    ...finding.related.map(
      ({ site, message }) => `${margin} ${dim(`= ${printable(location(site))}:`)} ${printable(message)}`,
    ),
    ...finding
      .fixes()
      .map(({ title, safety }) => `${margin} ${dim('=')} ${green('fix')}: ${printable(title)}${dim(flags[safety])}`),
  ];
}

function location(site: Site): string {
  const { file, line, column } = placeOf(site);
  return `${file}:${line}:${column}`;
}

function summary({ consumers, findings, skipped }: Report, fixed: AppliedFix[] | undefined): string {
  const total = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  const counts = [
    total('error') > 0 && count(total('error'), 'error'),
    total('warning') > 0 && count(total('warning'), 'warning'),
    total('information') > 0 && `${total('information')} for information`,
  ].filter(Boolean);
  const outcome = `${counts.join(', ') || 'no findings'}${fixed?.length ? ' left' : ''}`;
  const whole =
    consumers.length + findings.length > 0
      ? `Checked ${count(consumers.length, 'consumer')}: ${outcome}.`
      : 'Found no Kafka consumers.';
  const hasFailed = skipped.some(({ internal }) => internal);
  return [
    fixed && `Applied ${count(fixed.length, 'fix', 'fixes')}.`,
    (!hasFailed || findings.length > 0) && whole,
    hasFailed && 'The check is incomplete: Pollwise had an internal error.',
    skipped.length > 0 && `Skipped ${count(skipped.length, 'file')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const count = (number: number, one: string, many = `${one}s`): string => `${number} ${number === 1 ? one : many}`;
