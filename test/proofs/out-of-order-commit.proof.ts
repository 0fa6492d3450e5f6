import { crashPlay, failurePlay } from './commit-plays';
import { prove, type Stage } from './harness';

async function commitsFirstOnly(stage: Stage) {
  await stage.untilHandled('r0', 'r2');
  await stage.untilCommitted(1);
}

prove('out-of-order-commit', 'java', crashPlay(3, commitsFirstOnly));

prove('out-of-order-commit', 'spring', crashPlay(3, commitsFirstOnly));

prove('out-of-order-commit', 'kafkajs', failurePlay(true));
