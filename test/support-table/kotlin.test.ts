import { LOOP_FAULTS, SPRING_FAULTS } from '../support/kotlin-faults';
import { QUARKUS_FAULTS, STREAM_FAULTS } from '../support/kotlin-frameworks';
import { OWN_LOOP, RUNS_ON } from '../support/reasons';
import { supports } from './row';

const proved = 'The client is the one that was proved with Java.';

supports(
  { title: 'kafka-clients', language: 'Kotlin', client: 'java', proved },
  { ...LOOP_FAULTS, ...OWN_LOOP, 'ack-mode-mismatch': 'it has no listener container.' },
);

supports(
  { title: 'Spring Kafka', language: 'Kotlin', client: 'spring-kafka', proved },
  { ...SPRING_FAULTS, ...RUNS_ON },
);

const BY_CONTAINER = { ...RUNS_ON, 'commit-off-by-one': 'its code acknowledges records, and names no offsets.' };
const APART = 'the connector keeps the client on a thread of its own.';

supports(
  { title: 'Spring Cloud Stream', language: 'Kotlin', client: 'spring-cloud-stream', proved },
  { ...STREAM_FAULTS, ...BY_CONTAINER, 'unchecked-async-commit': 'the container commits.' },
);

supports(
  { title: 'Quarkus, SmallRye', language: 'Kotlin', client: 'quarkus', proved },
  {
    ...QUARKUS_FAULTS,
    ...BY_CONTAINER,
    'unchecked-async-commit': 'the connector commits.',
    'ack-mode-mismatch': 'it has no listener container.',
    'consumer-thread-safety': APART,
    'inflated-poll-interval': APART,
  },
);
