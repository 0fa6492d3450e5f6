import { BUNDLED_RDKAFKA } from '../../catalog/node-kafka';
import { scopeAt } from '../../program/interpreter/modules';
import { declaredLibrary, type Run } from '../../program/interpreter/run';
import type { MapValue } from '../../program/values';
import { type Site, siteKey } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import type { Membership } from '../facts/flow-facts';
import { optionAt, setOption } from '../kafkajs/options';
import type { Wrapper } from '../librdkafka';
import { instanceIdIn } from '../membership';
import { scriptPrograms } from '../scripts';

/** What librdkafka's wrappers for Node have in common. */

export function wrapping(
  run: Run,
  name: string,
  config: MapValue,
): Pick<Wrapper, 'run' | 'config' | 'title' | 'version' | 'set' | 'remove'> {
  const declared = declaredLibrary(run.application, name)?.version;
  return {
    run,
    config,
    title: name,
    version: BUNDLED_RDKAFKA[name]?.find(([since]) => atLeast(declared, since))?.[1],
    set: (key, value) => setOption(run, config, key, codeFor(run, config.site, value)),
    remove(keySite) {
      const option = optionAt(run, keySite);
      return option && [option.remove()];
    },
  };
}

export const codeFor = ({ program }: Run, { source }: Site, value: string | number | boolean): string =>
  typeof value === 'string'
    ? (program.languageOf(source.path)?.writer.string(source, value) ?? JSON.stringify(value))
    : String(value);

export const membershipOf = (run: Run, site: Site, config: MapValue, topics: string[], madeAt?: Site): Membership => ({
  joins: topics.length > 0 ? 'subscribes' : undefined,
  showsAllTopics: false,
  instanceId: instanceIdIn(config, () => false),
  madeAt,
  serversFrom: siteKey(config.site),
  programs: () => scriptPrograms(scopeAt(run, site).unit),
});
