import type { Source } from '../../text/source';
import type { Entry } from '../document';
import type { Container } from './deployment';
import { addSources, addVariables, commandOf, type FindData, graceOf, preStopOf } from './kubernetes';
import { type Part, partsOf, unknownEntry } from './part';

/** The keys under which charts commonly take variables. Of two, the later wins. */
const VARIABLE_KEYS = ['env', 'envs', 'envVars', 'environment', 'extraEnv', 'extraEnvs', 'extraEnvVars'];
const SECRET_KEYS = ['secretEnv', 'envSecrets', 'secretEnvVars'];
/** Keys that only group a workload's values. Any other with variables of its own is another workload. */
const GROUPS = ['global', 'app', 'application', 'deployment', 'statefulset', 'pod', 'container'];

/** One place in several values files, of which the last wins. Maps merge, and anything else replaces. */
class Values {
  constructor(readonly parts: readonly Part[]) {}

  at(key: string): Values {
    const parts = this.parts.flatMap((part) => part.members.get(key) ?? []);
    const replacing = parts.findLastIndex((part) => part.members.size === 0 && !isEmptyMap(part));
    return new Values(parts.slice(Math.max(0, replacing)));
  }

  get last(): Part | undefined {
    return this.parts.at(-1);
  }

  get keys(): string[] {
    return [...new Set(this.parts.flatMap((part) => [...part.members.keys()]))];
  }
}

const isEmptyMap = ({ site: { source, start } }: Part): boolean => source.text[start] === '{';

function addAll(variables: Map<string, Entry>, values: Values, find: FindData): void {
  const items = values.last?.items ?? [];
  addVariables(variables, items, find);
  for (const key of values.keys) {
    const value = values.at(key).last;
    // Null takes a key away.
    if (!value?.exists) continue;
    const isGroup = /^(normal|plain|open|secrets?)$/.test(key) && value.text === undefined;
    if (!isGroup) variables.set(key, (value.at('value').exists ? value.at('value') : value).entry(key, value.keySite));
    else if (key.startsWith('secret')) addSecrets(variables, values.at(key));
    else for (const name of values.at(key).keys) setFrom(variables, name, values.at(key).at(name).last);
  }
}

function setFrom(variables: Map<string, Entry>, name: string, value: Part | undefined): void {
  if (value?.exists) variables.set(name, value.entry(name));
}

function addSecrets(variables: Map<string, Entry>, { parts }: Values): void {
  for (const part of parts) {
    for (const [key, { keySite }] of part.members) variables.set(key, unknownEntry(key, keySite));
    for (const { text, site } of part.items.map((item) => item.at('name')))
      if (text !== undefined) variables.set(text, unknownEntry(text, site));
  }
}

function containerOf(name: string, scopes: readonly Values[], find: FindData): Container[] {
  const last = (...path: string[]): Part | undefined =>
    scopes.map((scope) => path.reduce((values, key) => values.at(key), scope).last).findLast((part) => part?.exists);
  const variables = new Map<string, Entry>();
  const unread = addSources(variables, last('envFrom')?.items ?? [], find);
  for (const scope of scopes) {
    for (const key of VARIABLE_KEYS) addAll(variables, scope.at(key), find);
    for (const key of SECRET_KEYS) addSecrets(variables, scope.at(key));
  }
  const [grace, hook] = [
    last('terminationGracePeriodSeconds'),
    last('lifecycle', 'preStop') ?? last('lifecycleHooks', 'preStop'),
  ];
  const image = last('image', 'repository') ?? last('image', 'name') ?? last('image');
  const anchor = image ?? grace ?? VARIABLE_KEYS.map((key) => last(key)).find((part) => part);
  if (!anchor || (variables.size === 0 && !grace && !image)) return [];
  const own = last('fullnameOverride')?.text || last('nameOverride')?.text || name;
  const command = [last('command'), last('args')].flatMap((words) => words?.listed ?? []);
  return [
    {
      name: own,
      platform: 'helm',
      site: anchor.keySite,
      // A chart's templates may set it.
      grace: grace ? graceOf(grace, undefined) : { name: 'terminationGracePeriodSeconds', ms: undefined },
      preStop: hook && preStopOf(hook),
      variables,
      command: commandOf(command, variables),
      mounted: [],
      unread,
      image: image?.text,
      names: [own, name],
    },
  ];
}

/** The chart's own workload, and one for each key that holds an image or variables, as a subchart's does. */
export function helmContainers(sources: readonly Source[], chart: string, find: FindData): Container[] {
  const root = new Values(sources.flatMap((source) => partsOf(source).documents));
  const scopesOf = (values: Values): Values[] => [
    root.at('global'),
    values,
    ...GROUPS.filter((key) => key !== 'global').flatMap((key) => [values.at(key), values.at(key).at('container')]),
  ];
  const isOwn = (key: string): boolean => [...GROUPS, ...VARIABLE_KEYS, ...SECRET_KEYS, 'image'].includes(key);
  const describes = (values: Values): boolean => values.keys.some((key) => key !== 'global' && isOwn(key));
  const inner = root.keys.flatMap((key) => {
    const values = root.at(key);
    if (isOwn(key) || values.at('enabled').last?.text === 'false') return [];
    const listed = /^(services|apps|deployments)$/.test(key) && !describes(values);
    return listed ? values.keys.map((name) => ({ name, values: values.at(name) })) : [{ name: key, values }];
  });
  return [{ name: chart, values: root }, ...inner].flatMap(({ name, values }) =>
    describes(values) || values.keys.includes('terminationGracePeriodSeconds')
      ? containerOf(name, scopesOf(values), find)
      : [],
  );
}
