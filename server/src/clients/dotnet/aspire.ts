import { mapOf } from '../../program/builtins/maps';
import { callValue } from '../../program/interpreter/calls';
import { evaluate } from '../../program/interpreter/expressions';
import type { Run } from '../../program/interpreter/run';
import { callLibrary } from '../../program/libraries/library';
import { callMethod } from '../../program/objects/members';
import { library, stringOf, type Value } from '../../program/values';
import { callsNamed } from '../../program/walk';
import { SOURCES } from '../../workspace/stacks';
import type { AppSettings } from './app-settings';
import { bindInto, blankOf } from './binding';
import { at } from './services';

const SECTION = 'Aspire.Confluent.Kafka.Consumer';

/** The consumer that Aspire's `AddKafkaConsumer` registers, where there is just one and only its settings are given. */
export function aspireConsumer(run: Run, settings: AppSettings): Value | undefined {
  const { program, modules } = run.application;
  const [call, ...more] = program.workspace
    .mentioning('AddKafkaConsumer<', { extensions: SOURCES.csharp.extensions, modules })
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap((unit) => callsNamed(unit, 'AddKafkaConsumer'));
  const [name, configure] = call?.args ?? [];
  if (call?.kind !== 'call' || call.typeArgs?.length !== 2 || !name || more.length > 0) return undefined;
  if (name.kind === 'closure' || (configure && configure.kind !== 'closure')) return undefined;
  return at(run, call, (scope) => {
    const here = { scope, site: call };
    const config = blankOf({ name: 'ConsumerConfig', args: [] }, scope, call);
    if (!config) return undefined;
    for (const section of [`${SECTION}.Config`, `${SECTION}.${stringOf(evaluate(scope, name))}.Config`])
      if (settings.under(section).length > 0) bindInto(settings, section, config, here);
    if (configure) callValue(evaluate(scope, configure), [mapOf(run, call, { Config: config })], here);
    return callMethod(
      callLibrary(library('Confluent.Kafka.ConsumerBuilder'), 'new', [config], here),
      'Build',
      [],
      here,
    );
  });
}
