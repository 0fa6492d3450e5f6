import { BOOTSTRAP_SERVERS } from '../../catalog/kafka';
import { BOOT_PREFIX } from '../../catalog/settings/boot';
import { BINDINGS_OWN, KAFKA_BINDER, OTHER_BINDER, STREAM, STREAM_KAFKA } from '../../catalog/settings/cloud-stream';
import { mergeInto, open, setEntry } from '../../program/builtins/maps';
import type { Run } from '../../program/interpreter/run';
import { type MapValue, stringOf, type Value } from '../../program/values';
import type { Edit } from '../../text/edit';
import type { Site } from '../../text/source';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { textsWith } from '../mentions';
import { consumerProperties } from '../spring/boot-properties';
import type { Environment } from '../spring/environment';

/** The two families of a binding's keys: those of every binder, and the Kafka binder's. */
type Family = typeof STREAM | typeof STREAM_KAFKA;

/** One input binding's settings. */
export class Binding {
  constructor(
    readonly environment: Environment,
    readonly name: string,
  ) {}

  /** A key below `bindings.NAME`, or else below `default`. */
  common(key: string): Value | undefined {
    return this.#first(STREAM, key);
  }

  /** A key below `kafka.bindings.NAME.consumer`, or else its default. */
  kafka(key: string): Value | undefined {
    return this.#roots()
      .reverse()
      .map((root) => this.#first(root + STREAM_KAFKA, `consumer.${key}`))
      .find((value) => value);
  }

  /** A key below `kafka.binder`. */
  binder(key: string): Value | undefined {
    return this.#roots()
      .map((root) => this.environment.get(`${root}${STREAM_KAFKA}.binder.${key}`))
      .findLast((value) => value);
  }

  get isConfigured(): boolean {
    return [STREAM, STREAM_KAFKA].some((family) => this.environment.under(`${family}.bindings.${this.name}`).size > 0);
  }

  pathOf(family: Family, ...rest: string[]): string[] {
    return [...family.split('.'), 'bindings', this.name, ...rest];
  }

  /** Changes nothing for other bindings. */
  addClientKey(key: string, value: string): Edit[] | undefined {
    return this.environment.add(this.pathOf(STREAM_KAFKA, 'consumer', 'configuration', key), value);
  }

  /** Whether its binder is known to be Kafka's. */
  isKafka(libraries: readonly string[]): boolean {
    const { environment } = this;
    const name = this.#binderName();
    if (name !== undefined) return (stringOf(environment.get(`${STREAM}.binders.${name}.type`)) ?? name) === 'kafka';
    if (libraries.some((each) => OTHER_BINDER.test(each))) return false;
    return libraries.some((each) => KAFKA_BINDER.test(each)) || environment.under(`${STREAM_KAFKA}.binder`).size > 0;
  }

  /** What its consumer is given: Boot's keys, under the binder's, under its own. */
  properties(run: Run, site: Site): MapValue {
    const { environment, name } = this;
    const roots = this.#roots();
    const map = consumerProperties(run, environment, site, BOOT_PREFIX, true);
    for (const prefix of roots.slice(1).map((root) => root + BOOT_PREFIX))
      if (environment.under(prefix).size > 0)
        mergeInto(run, map, consumerProperties(run, environment, site, prefix, true), site);
    const putAll = (prefix: string): void => {
      for (const root of roots) environment.putAll(run, map, `${root}${STREAM_KAFKA}.${prefix}`);
    };
    const brokers = this.binder('brokers');
    if (brokers) setEntry(run, map, BOOTSTRAP_SERVERS, brokers);
    ['binder.configuration', 'binder.consumer-properties'].forEach(putAll);
    for (const key of Object.keys(BINDINGS_OWN)) map.entries.delete(key);
    ['default', `bindings.${name}`].map((each) => `${each}.consumer.configuration`).forEach(putAll);
    if (textsWith(run, 'ConsumerConfigCustomizer', JVM_EXTENSIONS).length > 0) open(run, map, site);
    map.holder = `binding ${name} ${run.application.modules[0]?.folder ?? ''}`;
    map.configure = (key, value): Edit[] | undefined => this.addClientKey(key, value);
    return map;
  }

  #first(prefix: string, key: string): Value | undefined {
    const { environment, name } = this;
    return environment.get(`${prefix}.bindings.${name}.${key}`) ?? environment.get(`${prefix}.default.${key}`);
  }

  /** Empty where a name is given, but not known. */
  #binderName(): string | undefined {
    const chosen = this.common('binder') ?? this.environment.get(`${STREAM}.default-binder`);
    if (chosen) return stringOf(chosen)?.trim() ?? '';
    const declared = new Set([...this.environment.under(`${STREAM}.binders`).keys()].map((key) => key.split('.')[0]));
    return declared.size === 1 ? [...declared][0] : undefined;
  }

  /** A named binder has an environment of its own, which wins. */
  #roots(): string[] {
    const name = this.#binderName();
    return name ? ['', `${STREAM}.binders.${name}.environment.`] : [''];
  }
}
