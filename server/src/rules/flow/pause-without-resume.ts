import type { Assessment } from '../../analysis/assessment';
import { type Stall, stallsOf } from '../../analysis/threads/stalls';
import { formatMs } from '../../budget/format';
import type { Consumer } from '../../clients/consumer';
import { fixesOf } from '../../fixes/fix';
import { eviction, type Problem, type Related, type Rule, shortened, trailFrom } from '../rule';

const page = `# pause-without-resume

A paused consumer reads nothing until it is resumed, and stays in its group only while it polls.

| The code                                                                                            | Gives       |
| --------------------------------------------------------------------------------------------------- | ----------- |
| Nothing in the application resumes, or only a method that nothing calls                             | warning     |
| The only resume runs in the paused listener, or in a poll loop only when there are records          | warning     |
| After the pause it waits with no limit, or skips the poll                  | warning     |
| A poll loop's resume waits for a count or an answer, and its class has neither a clock nor a watchdog | information |

It covers the Java consumer, Spring's containers and their registry, and in KafkaJS both \`consumer.pause\` and the
handler's own \`pause\`, which returns its resume. It stays silent on a resume by a timer, a scheduler, an endpoint, an
event listener or a method reference, in any class; on a pause that is part of stopping; and on a reader of a fixed range
that pauses each partition at its end. A sleep of a known length counts towards \`poll-budget\` instead.

## Polling stops

\`\`\`java faulty
import java.nio.file.*;

KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
Path maintenance = Path.of(System.getenv("MAINTENANCE_FLAG"));
while (true) {
  if (Files.exists(maintenance)) {
    consumer.pause(consumer.assignment());
    while (Files.exists(maintenance)) Thread.sleep(100);
    consumer.resume(consumer.paused());
  }
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) handle(record);
}
\`\`\`

A pause does not stop \`max.poll.interval.ms\`. A paused poll returns nothing, and is all the wait that is needed:

\`\`\`java mended
import java.nio.file.*;

KafkaConsumer<String, String> consumer = new KafkaConsumer<>(props);
consumer.subscribe(List.of("orders"));
Path maintenance = Path.of(System.getenv("MAINTENANCE_FLAG"));
while (true) {
  if (Files.exists(maintenance)) {
    consumer.pause(consumer.assignment());
  } else {
    consumer.resume(consumer.paused());
  }
  for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) handle(record);
}
\`\`\`

## The resume is in the paused listener

\`\`\`java faulty
@Autowired KafkaListenerEndpointRegistry registry;

@KafkaListener(id = "billing", topics = "orders")
void on(String order) {
  handle(order);
  if (order.startsWith("bulk")) {
    registry.getListenerContainer("billing").pause();
  } else {
    registry.getListenerContainer("billing").resume();
  }
}
\`\`\`

No record comes to run the \`else\`. A timer needs none:

\`\`\`java mended
@Autowired KafkaListenerEndpointRegistry registry;

@KafkaListener(id = "billing", topics = "orders")
void on(String order) {
  handle(order);
  if (order.startsWith("bulk")) {
    registry.getListenerContainer("billing").pause();
    CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS).execute(registry.getListenerContainer("billing")::resume);
  } else {
    registry.getListenerContainer("billing").resume();
  }
}
\`\`\`

## Nothing resumes

\`\`\`js faulty
await consumer.run({
  eachMessage: async ({ message, pause }) => {
    await handle(message);
    if (message.value.toString().startsWith('bulk')) pause();
  },
});
\`\`\`

\`\`\`js mended
await consumer.run({
  eachMessage: async ({ message, pause }) => {
    await handle(message);
    if (message.value.toString().startsWith('bulk')) setTimeout(pause(), 10000).unref();
  },
});
\`\`\`

## Fixes

- **Resume after 10 s**, by a timer, in Spring and KafkaJS. Type your own time over it.
- **Resume once the condition has passed**: an \`else\` for the \`if\` that pauses a poll loop.
- **Keep polling while paused**, where the wait only sleeps on the condition that paused it.
`;

const STAYS = 'the consumer keeps its partitions and reads nothing from them, while their lag grows';

function messageOf(consumer: Consumer, stall: Stall): string {
  const { deadline, ownsLoop, batch } = consumer;
  switch (stall.kind) {
    case 'no-resume':
      return `Nothing resumes after this pause, so ${STAYS}. Resume from ${ownsLoop ? 'the poll loop' : 'a timer'}.`;
    case 'needs-record':
      return `The only resume runs when a record arrives, and none does after this pause. So ${STAYS}. Resume ${ownsLoop ? 'on every pass of the loop, with or without records' : 'from a timer'}.`;
    case 'no-limit':
      return `The resume after this pause has no time limit. If what it waits for never happens, ${STAYS}, and no timeout tells of it. Resume or raise an alarm after a while.`;
    case 'stops-polling': {
      const limit = `${deadline?.name ?? 'the deadline'}${deadline?.value === undefined ? '' : ` (${formatMs(deadline.value)})`}`;
      const [lack, advice] = [
        batch ? 'polling' : 'a heartbeat',
        ownsLoop ? 'Keep polling while paused.' : 'Return from the handler, and resume from a timer.',
      ];
      return `After this pause the consumer waits without ${lack}, and a pause does not stop the clock. If the wait outlasts ${limit}, ${eviction(consumer)}. ${advice}`;
    }
  }
}

function relatedTo(stall: Stall): Related[] {
  if (stall.kind === 'stops-polling') return [{ site: shortened(stall.park.site), message: 'It waits here' }];
  return 'resume' in stall ? [{ site: shortened(stall.resume), message: 'The resume' }] : [];
}

function problemOf({ consumer }: Assessment, stall: Stall): Problem {
  const { pause } = stall;
  const park = stall.kind === 'stops-polling' ? stall.park : undefined;
  const needsResume = stall.kind === 'no-resume' || stall.kind === 'needs-record';
  return {
    severity: stall.kind === 'no-limit' ? 'information' : 'warning',
    message: messageOf(consumer, stall),
    site: shortened(stall.site),
    trail: trailFrom(consumer, stall.trail),
    settings: relatedTo(stall),
    explains: park?.waits.map(({ call }) => ({ rule: 'blocking-call', site: shortened(call.site) })),
    fixes: () => fixesOf(needsResume ? pause.addResume() : ((park && pause.keepPolling?.(park.site)) ?? [])),
  };
}

export const pauseWithoutResume: Rule = {
  name: 'pause-without-resume',
  summary: 'A paused consumer is never resumed, or stops polling.',
  page,
  check: (assessment) => stallsOf(assessment).map((stall) => problemOf(assessment, stall)),
};
