import { version } from '../../../package.json';
import { rules } from '../rules/index';
import type { Report, Severity } from '../service/report';
import type { Site } from '../text/source';
import { fingerprintOf } from './fingerprint';
import { placeOf } from './place';
import { printableLines, shownPath } from './terminal';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', information: 'note' };

const artifactOf = (file: string): object => ({ uri: file.split('/').map(encodeURIComponent).join('/') });

/** In a message, brackets would make a link and braces a placeholder. */
const messageOf = (text: string): object => ({ text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') });

function locationOf(site: Site): object {
  const { file, line: startLine, column: startColumn, endLine, endColumn } = placeOf(site);
  return {
    physicalLocation: { artifactLocation: artifactOf(file), region: { startLine, startColumn, endLine, endColumn } },
  };
}

/** SARIF 2.1.0. */
export function formatSarif({ findings, skipped }: Report): string {
  const run = {
    tool: {
      driver: {
        name: 'Pollwise',
        version,
        rules: rules.map(({ name, summary, page }) => ({
          id: name,
          shortDescription: { text: summary },
          help: { text: summary, markdown: page },
        })),
      },
    },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: !skipped.some(({ internal }) => internal),
        toolExecutionNotifications: skipped.map(({ path, reason, internal }) => ({
          level: internal ? 'error' : 'warning',
          message: messageOf(reason),
          locations: [{ physicalLocation: { artifactLocation: artifactOf(shownPath(path)) } }],
        })),
      },
    ],
    results: findings.map((finding) => ({
      ruleId: finding.rule,
      level: LEVELS[finding.severity],
      message: messageOf(finding.message),
      locations: [locationOf(finding.site)],
      relatedLocations: finding.related.map(({ site, message }, id) => ({
        id,
        ...locationOf(site),
        message: messageOf(message),
      })),
      partialFingerprints: { 'pollwise/v1': fingerprintOf(finding) },
    })),
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${printableLines(JSON.stringify(log, null, 2))}\n`;
}
