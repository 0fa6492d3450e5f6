import { LOOP_FAULTS, SPRING_FAULTS } from '../support/kotlin-faults';
import { supports } from './row';

const proved = 'The client is the one that was proved with Java.';

supports(
  { title: 'kafka-clients', language: 'Kotlin', client: 'java', proved },
  { ...LOOP_FAULTS, 'ack-mode-mismatch': 'it has no listener container.' },
);

supports({ title: 'Spring Kafka', language: 'Kotlin', client: 'spring-kafka', proved }, SPRING_FAULTS);
