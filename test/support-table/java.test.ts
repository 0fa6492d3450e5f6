import { fromPages, supports } from './row';

supports(
  {
    title: 'kafka-clients',
    language: 'Java',
    client: 'java',
    proved: 'The examples on the pages of its rules are proved on a broker.',
  },
  { ...fromPages('java'), 'ack-mode-mismatch': 'it has no listener container.' },
);
