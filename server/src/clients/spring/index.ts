import type { Client } from '../consumer';
import { annotatedListeners } from './annotated';
import { ENDPOINT_REGISTERS, endpointListeners } from './endpoints';
import { inEachApplication } from './profiles';
import { LISTENER_PROPERTY, registeredListeners, REGISTERS } from './registered';
import { JVM_EXTENSIONS } from '../../workspace/stacks';

export const springClient: Client = {
  extensions: JVM_EXTENSIONS,
  mayHold: (text) =>
    text.includes('org.springframework.kafka') &&
    (/@[\w.]*KafkaListeners?\b/.test(text) ||
      [...REGISTERS, ...ENDPOINT_REGISTERS, `.${LISTENER_PROPERTY}`].some((name) => text.includes(name))),
  find: (unit, project) =>
    inEachApplication(unit, project, (application) => [
      ...annotatedListeners(unit, application),
      ...registeredListeners(unit, application),
      ...endpointListeners(unit, application),
    ]),
};
