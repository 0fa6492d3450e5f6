import { LEVEL_ALIASES, LEVELS } from '../config/project-settings';
import { rules } from '../rules';

/** The JSON schema of pollwise.yaml, which the build writes to `dist`. It refuses nothing that the reader accepts. */

type Schema = Record<string, unknown>;

const eitherCase = (letter: string): string => `[${letter.toLowerCase()}${letter.toUpperCase()}]`;

/** A schema's patterns take no flags. */
const anyCase = (pattern: string): string => pattern.replace(/(?<!\\)[a-z]/gi, eitherCase);

/** `safety-factor` and `safety_factor` are `safetyFactor` too. */
const spellingsOf = (name: string): string =>
  `^${name.replaceAll('-', '').replace(/./g, (letter) => `[-_]*${anyCase(letter)}`)}[-_]*$`;

/** Other spellings are accepted and not suggested. */
function section(description: string, offered: Record<string, Schema>): Schema {
  const patterns = Object.entries(offered).map(([name, schema]) => [spellingsOf(name), schema]);
  return {
    description,
    type: ['object', 'null'],
    properties: offered,
    patternProperties: Object.fromEntries(patterns),
    additionalProperties: false,
  };
}

const byName = (description: string, value: Schema): Schema => ({
  description,
  type: ['object', 'null'],
  additionalProperties: value,
});

const SCALAR = ['string', 'number', 'boolean', 'null'];

/** One item needs no brackets. */
const list = (description: string): Schema => ({ description, type: ['array', ...SCALAR], items: { type: SCALAR } });

const UNIT = '(n|u|µ|μ)s|ms|msecs?|millis|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?';

const latency: Schema = {
  type: 'string',
  pattern: String.raw`^(?=[\d.]*[1-9])\d*\.?\d+ *(${anyCase(UNIT)})$`,
  patternErrorMessage: 'Write a number above zero and a unit, such as 1.85s or 250ms.',
};

const measured: Schema = {
  ...section('A P99 that was measured.', {
    p99: latency,
    measured: { description: 'The day on which it was measured.' },
    window: { description: 'How long a time it covers.' },
  }),
  type: 'object',
  not: { propertyNames: { not: { pattern: spellingsOf('p99') } } },
};

const entry: Schema = { anyOf: [latency, measured] };

const labels = (description: string): Schema => ({
  ...byName(description, { type: ['string', 'number', 'boolean'] }),
  propertyNames: { pattern: String.raw`^(?!__)[a-zA-Z_]\w*$` },
});

const level: Schema = {
  anyOf: [
    { enum: LEVELS },
    { type: 'string', pattern: `^(${anyCase([...LEVELS, ...LEVEL_ALIASES.keys()].join('|'))})$`, doNotSuggest: true },
    { const: false, doNotSuggest: true },
  ],
};

const LEVEL = { allOf: [{ $ref: '#/definitions/level' }] };

export const projectSchema = (): Schema => ({
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'Pollwise',
  definitions: { level },
  ...section('What Pollwise cannot learn from code. Every key is optional.', {
    safetyFactor: {
      description: 'How many times over a batch must fit its deadline.',
      type: ['number', 'string'],
      minimum: 1,
      pattern: String.raw`^0*[1-9]\d*(\.\d*)?$`,
      default: 2,
    },
    profiles: list('The Spring profiles to check under. With none, each is checked.'),
    latency: section('Measured P99 latencies, such as 1.85s.', {
      groups: byName('The P99 of one record, by group id.', entry),
      calls: byName("The P99 of one call, by Class.method or by a function's name.", entry),
    }),
    prometheus: section('What `pollwise latency` and `pollwise alerts` ask Prometheus. Its address is never here.', {
      window: {
        description: 'The time that a P99 covers.',
        type: 'string',
        pattern: String.raw`^\d+[smhdw]$`,
        default: '1d',
      },
      labels: labels("Labels that every service's series must have, such as a namespace."),
      exporterLabels: labels("Labels that the lag exporter's series must have."),
      selectors: byName("By group id or handler's name, the labels of its service.", labels('Such as job: billing.')),
      queries: byName("By group id or handler's name, PromQL for its P99 in seconds over [$window].", {
        type: 'string',
      }),
    }),
    rules: section(
      'The level of each rule, or off.',
      Object.fromEntries(rules.map(({ name, summary }) => [name, { description: summary, ...LEVEL }])),
    ),
    exclude: list('Globs, from the root, of files to leave out.'),
    environments: byName('By name, the manifests, Compose files, Helm values and .env files of each environment.', {
      ...list('Paths, folders or globs from the root; or those, by the folder of their service.'),
      type: ['array', 'object', ...SCALAR],
      additionalProperties: list('The files of the service in this folder.'),
    }),
  }),
});
