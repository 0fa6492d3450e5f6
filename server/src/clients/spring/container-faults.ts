import type { FunctionDecl } from '../../program/form';
import { replace } from '../../text/edit';
import { textOf } from '../../text/source';
import { NO_EFFECT } from '../config/key-faults';
import { Readers } from '../config/readers';
import { relatedTo } from '../config/session';
import { FAILS_TO_START, remedyOf, rewrite } from '../config/value-faults';
import { constantOf } from '../../program/values';
import type { SettingFault, Settings } from '../facts/setting-facts';
import { entryOf } from '../settings';
import { annotated } from './annotations';
import { beansOfType, isActive } from './beans';
import { isFromBoot } from './boot-properties';
import type { Listening } from './listening';
import { keySiteIn } from './overrides';

/** What Spring Kafka itself refuses, or passes over, when it sets up a listener's container. */

export function containerRefusals(listening: Listening, settings: Settings): SettingFault[] {
  const { container, hasRetryTopics, site } = listening;
  const faults: SettingFault[] = [];
  if (hasRetryTopics && container.batch === true) {
    const advice = 'Take one record at a time, or retry with a DefaultErrorHandler.';
    faults.push({ site, cause: '@RetryableTopic does not support a batch listener', effect: FAILS_TO_START, advice });
  }
  const commits = settings.get('enable.auto.commit');
  const known = constantOf(entryOf(container.properties, commits.name));
  if (known && container.ackMode?.startsWith('MANUAL') && commits.value?.toLowerCase() === 'true') {
    const mode = constantOf(container.ackModeFrom);
    const edits =
      rewrite(known, 'false') ?? (textOf(known.site) === 'true' ? [replace(known.site, 'false')] : undefined);
    faults.push({
      site: known.site,
      cause: 'enable.auto.commit is true under a manual ack mode',
      effect: FAILS_TO_START,
      advice: 'Set it to false, so that acknowledgements commit.',
      assumed: commits.assumed ?? mode?.assumed,
      related: relatedTo({ name: 'The ack mode', value: mode && String(mode.value), site: mode?.site }),
      remedies: () => remedyOf('Change to false', edits),
    });
  }
  return faults;
}

export function annotationFaults({ handlers, group }: Listening): SettingFault[] {
  const items = handlers.flatMap(({ fn }) =>
    [fn, fn.owner].flatMap((on) => (on && annotated(on, 'KafkaListener')?.elements.get('properties')) ?? []),
  );
  const [item] = items;
  const site = item && keySiteIn(item, 'group.id');
  if (!site || site === item) return [];
  const value = /^[=: ]\s*([^"\s]*)/.exec(site.source.text.slice(site.end, item.end))?.[1];
  if (group && (constantOf(group)?.value ?? value) === value) return [];
  const cause = "Spring drops group.id from a listener's properties";
  return [{ site, cause, effect: NO_EFFECT, advice: "Use the annotation's groupId.", meant: 'group.id' }];
}

const readersOf = ({ run }: Listening): Readers => new Readers(run.program.workspace, run.application.modules);

/** Whether no code but its declaration names a bean's method, or asks for a bean of its type. */
function isUnused(listening: Listening, bean: FunctionDecl): boolean {
  const readers = readersOf(listening);
  const declarations = /\b(?=(DefaultKafka)?ConsumerFactory\b)(?<!new\s+|import\s+[\w.]+)\w+/g;
  return (
    readers.count('ConsumerFactory', declarations) === 1 &&
    readers.count(bean.name, new RegExp(`\\b${bean.name}\\s*\\(|"${bean.name}"`, 'g')) === 1
  );
}

/** Boot's container factory asks for a `ConsumerFactory<Object, Object>`, and builds its own if it finds none. */
export function passedOverFactory(listening: Listening): SettingFault[] {
  const { run, environment, container } = listening;
  if (!container.byBoot || !isFromBoot(container.properties)) return [];
  const [bean, another] = beansOfType(run, 'ConsumerFactory', 'DefaultKafkaConsumerFactory');
  const isTyped = bean?.returns?.args.some(({ name }) => !/^(Object|[A-Z])$/.test(name));
  if (!bean || another || !isTyped || !isActive(run, environment, bean) || !isUnused(listening, bean)) return [];
  const head = bean.source.text.slice(bean.start, bean.nameSite.start);
  const args = /(?<=ConsumerFactory\s*)<.*>/s.exec(head);
  const start = bean.start + (args?.index ?? 0);
  const edits = args ? [replace({ source: bean.source, start, end: start + args[0].length }, '<?, ?>')] : undefined;
  return [
    {
      site: bean.nameSite,
      cause: "Boot's container factory takes only a ConsumerFactory<Object, Object> and passes over this one",
      effect: 'listeners run on spring.kafka.* and none of these settings has any effect',
      advice: 'Declare it as ConsumerFactory<?, ?>, or give it to a container factory of your own.',
      // A message converter expects the strings that Boot's own factory gives.
      remedies: () =>
        readersOf(listening).count('MessageConverter') > 0
          ? []
          : remedyOf('Declare it as ConsumerFactory<?, ?>', edits),
    },
  ];
}
