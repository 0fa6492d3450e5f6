import { CHANNEL_KEYS } from '../../catalog/settings/smallrye';
import { UNSEEN } from '../../program/builtins/maps';
import type { FunctionDecl, TypeRef } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import type { Step } from '../../program/steps';
import type { Value } from '../../program/values';
import { simpleName } from '../../text/names';
import type { Site } from '../../text/source';
import type { Setting } from '../consumer';
import { entryOf, textSetting } from '../settings';
import { annotated } from '../spring/annotations';
import type { Environment } from '../spring/environment';
import type { ChannelSettings } from './channel';

/** An `@Incoming` method at work on its channel. */
export interface Subscriber extends ChannelSettings {
  run: Run;
  environment: Environment;
  name: string;
  fn: FunctionDecl;
  site: Site;
  group: Value | undefined;
  batch: boolean;
  cycle: Step[];
}

const STREAMS =
  /^(Multi|Publisher|PublisherBuilder|Flowable|Flux|Flow|KeyedMulti|Subscriber(Builder)?|Processor(Builder)?|MultiSplitter)$/;

const named = (type: TypeRef | undefined, pattern: RegExp): boolean => pattern.test(simpleName(type?.name ?? ''));

const MESSAGES = /^(Message|(Incoming)?KafkaRecord(Batch)?)$/;

/** It is given the whole stream. */
export const takesStream = ({ params: [first] }: FunctionDecl): boolean => !first || named(first.type, STREAMS);

export const takesPayloads = ({ params: [first] }: FunctionDecl): boolean =>
  named(first?.type, STREAMS) && !named(first?.type?.args[0], MESSAGES);

export const givesStream = ({ returns }: FunctionDecl): boolean => named(returns, STREAMS);

export const givesFuture = ({ returns }: FunctionDecl): boolean =>
  named(returns, /^(Uni|CompletionStage|CompletableFuture)$/);

/** Such a method acknowledges by itself, unless it is told otherwise. */
export const takesMessage = ({ params: [first] }: FunctionDecl): boolean => named(first?.type, MESSAGES);

export const isBlocking = (fn: FunctionDecl): boolean =>
  [fn, fn.owner].some((on) => on && annotated(on, 'Blocking', 'Transactional', 'RunOnVirtualThread'));

/** One of the connector's own keys, or its default. */
export function attributeOf({ attributes }: ChannelSettings, name: string): Setting<string> {
  const set = entryOf(attributes, name);
  if (set) return textSetting(name, set);
  return { name, value: CHANNEL_KEYS[name], defaultOf: 'SmallRye', assumed: attributes.openedAt && UNSEEN };
}
