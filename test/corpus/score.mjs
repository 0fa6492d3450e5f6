// npm run score -- CHECKOUTS LABELS...: see docs/accuracy.md.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fail } from '../../scripts/run.mjs';
import { compare } from './compare.mjs';

const cli = path.join(import.meta.dirname, '../../dist/cli.js');
const [checkouts, ...chosen] = process.argv.slice(2);
if (chosen.length === 0) fail('Give a folder of checkouts, then sets such as "working", or "working/OWNER+NAME".');

function labelFilesOf(name) {
  const given = path.resolve(import.meta.dirname, name);
  if (existsSync(`${given}.json`)) return [`${given}.json`];
  if (!existsSync(given)) fail(`There are no labels named ${name}.`);
  return readdirSync(given).map((file) => path.join(given, file));
}

function score(labelFile) {
  const labels = JSON.parse(readFileSync(labelFile, 'utf8'));
  const cwd = path.resolve(process.env.INIT_CWD ?? '.', checkouts, path.basename(labelFile, '.json'));
  if (!existsSync(cwd)) fail(`Check out ${labels.repository} at ${labels.commit} into ${cwd}.`);
  const run = spawnSync(process.execPath, [cli, 'check', '--format', 'json'], { cwd, maxBuffer: Infinity });
  if (run.stdout.length === 0) fail(`${labels.repository}: ${run.stderr}`);
  const result = compare(labels, JSON.parse(run.stdout));
  for (const fault of faultsOf(result)) console.log(`${labels.repository}: ${fault}`);
  return { ...result, stack: labels.stack };
}

function* faultsOf({ found, missed, extra, hazards, warnings }) {
  const at = ({ file, line }) => `${file}:${line}`;
  for (const label of missed) yield `missed consumer ${at(label)}`;
  for (const consumer of extra) yield `extra consumer ${at(consumer)} (${consumer.groupId})`;
  for (const pair of found) {
    for (const key of pair.wrong) yield `${key} is ${pair.found[key]}, labelled ${pair.label[key]}, ${at(pair.found)}`;
  }
  for (const { hazard, isReported } of hazards) if (!isReported) yield `missed ${hazard.rule} ${hazard.at[0]}`;
  for (const { finding, verdict } of warnings) {
    if (verdict !== 'true') yield `${verdict} ${finding.severity} ${finding.rule} ${at(finding)}: ${finding.message}`;
  }
}

const share = (all, holds) => `${all.filter(holds).length}/${all.length}`;

const findingShares = (hazards, warnings) => ({
  'hazards reported': share(hazards, ({ isReported }) => isReported),
  'warnings true': share(warnings, ({ verdict }) => verdict === 'true'),
  unlabelled: warnings.filter(({ verdict }) => verdict === 'unlabelled').length,
  'false errors': warnings.filter(({ finding, verdict }) => finding.severity === 'error' && verdict !== 'true').length,
});

function totalsOf(results) {
  const all = (key) => results.flatMap((result) => result[key]);
  return {
    repositories: results.length,
    found: share([...all('found'), ...all('missed')], ({ found }) => found),
    extra: all('extra').length,
    'values right': share(all('found'), ({ wrong }) => wrong.length === 0),
    ...findingShares(all('hazards'), all('warnings')),
  };
}

const results = chosen.flatMap(labelFilesOf).map(score);
const tableOf = (keys, rowOf) => Object.fromEntries([...new Set(keys)].sort().map((key) => [key, rowOf(key)]));
const stacks = tableOf(
  results.map(({ stack }) => stack),
  (stack) => totalsOf(results.filter((result) => result.stack === stack)),
);
console.table({ ...stacks, all: totalsOf(results) });

const hazards = results.flatMap((result) => result.hazards);
const warnings = results.flatMap((result) => result.warnings);
const ruleOf = ({ hazard, finding }) => (hazard ?? finding).rule.split('|')[0];
console.table(
  tableOf([...hazards, ...warnings].map(ruleOf), (rule) =>
    findingShares(...[hazards, warnings].map((all) => all.filter((entry) => ruleOf(entry) === rule))),
  ),
);
