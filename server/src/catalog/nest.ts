/** NestJS, as far as its Kafka transport goes. */

export const NEST_CORE = '@nestjs/core';
export const NEST_COMMON = '@nestjs/common';
export const NEST_CONFIG = '@nestjs/config';
export const NEST_CQRS = '@nestjs/cqrs';
export const NEST_MICROSERVICES = '@nestjs/microservices';

export const NEST_DEFAULTS = { groupId: 'nestjs-group', postfixId: '-server' };

/** Earlier releases did not all pass an event handler's failure on to KafkaJS. */
export const NEST_RETHROWS_SINCE = '10';
