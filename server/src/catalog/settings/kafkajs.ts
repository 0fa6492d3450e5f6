import { byName, spec } from './model';

const [count, ms, bytes] = [spec('number'), spec('number', { unit: 'ms' }), spec('number', { unit: 'bytes' })];
const [flag, text, list, handler] = [spec('boolean'), spec('string'), spec('list'), spec('function')];

/** The options of KafkaJS 2, by the method that takes them. */
export const KAFKAJS_SETTINGS = {
  consumer: byName([
    text('groupId'),
    ms('sessionTimeout', 30_000),
    ms('rebalanceTimeout', 60_000),
    ms('heartbeatInterval', 3000),
    ms('maxWaitTimeInMs', 5000),
    ms('metadataMaxAge', 300_000),
    bytes('minBytes', 1),
    bytes('maxBytes', 10_485_760),
    bytes('maxBytesPerPartition', 1_048_576),
    count('maxInFlightRequests'),
    flag('allowAutoTopicCreation', true),
    flag('readUncommitted', false),
    list('partitionAssigners'),
    text('rackId'),
    spec('object')('retry'),
  ]),
  subscribe: byName([list('topics'), text('topic'), flag('fromBeginning', false)]),
  run: byName([
    handler('eachMessage'),
    handler('eachBatch'),
    flag('autoCommit', true),
    ms('autoCommitInterval'),
    count('autoCommitThreshold'),
    flag('eachBatchAutoResolve', true),
    count('partitionsConsumedConcurrently', 1),
  ]),
};

export type KafkaJsMethod = keyof typeof KAFKAJS_SETTINGS;
