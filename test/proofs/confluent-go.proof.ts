import { expect } from 'vitest';
import { checkAll } from '../support/check';
import { goProject } from '../support/go';
import { never, type Play, records, scenario, sleep, type Stage } from './harness';

/** Each program is checked by Pollwise and then run, with the librdkafka that its module bundles. */

function proves(rule: string, title: string, fires: boolean, [settings, body]: string[], play: Play) {
  const files = goProject(`
func main() {
	c, err := kafka.NewConsumer(&kafka.ConfigMap{
		"bootstrap.servers": "localhost:9092", "group.id": "billing", "auto.offset.reset": "earliest",
		"session.timeout.ms": 6000, "heartbeat.interval.ms": 500, "auto.commit.interval.ms": 200, ${settings}
	})
	if err != nil {
		log.Fatal(err)
	}
	c.Subscribe("orders", nil)
	for {
		m, err := c.ReadMessage(-1)
		if err != nil {
			log.Print(err)
			continue
		}
		${body}
	}
}`);
  scenario(rule, `confluent-kafka-go, ${title}`, { client: 'go', files }, async (stage) => {
    const { findings, consumers } = await checkAll(files);
    expect(consumers).toHaveLength(1);
    expect(findings.some((finding) => finding.rule === rule)).toBe(fires);
    return play(stage);
  });
}

const WORK = 'if err := handle(m.Value); err != nil {\n\t\t\tlog.Fatal(err)\n\t\t}';
const [SHORT, MANUAL] = ['"max.poll.interval.ms": 6000,', '"enable.auto.commit": false,'];

async function hangAtSecond(stage: Stage) {
  await stage.produce(records(3));
  stage.onCall = ({ value }) => value === 'r1' && never;
  await stage.start();
  await stage.untilCalled('r1');
}

const keeps: Play = async (stage) => {
  await hangAtSecond(stage);
  await stage.untilCommitted(1);
  await sleep(2000);
  expect(await stage.committed()).toBe(1);
  return 'ten commit intervals later, the record in hand was not committed';
};

proves('poll-budget', 'one slow record', true, [SHORT, `// pollwise: p99=8s\n${WORK}`], async (stage) => {
  await stage.produce(records(1));
  stage.onCall = () => sleep(8000);
  await (await stage.start()).logged(/maximum poll interval/);
  return 'put out of its group by one record';
});

proves('poll-budget', 'many short records', false, [SHORT, `// pollwise: p99=500ms\n${WORK}`], async (stage) => {
  await stage.produce(records(16));
  stage.onCall = () => sleep(500);
  const app = await stage.start();
  await stage.untilHandled(...records(16));
  expect([/poll interval/.test(app.log), stage.repeated]).toEqual([false, []]);
  return 'stayed in its group over 16 × 500 ms';
});

proves('auto-commit-loss', 'by default', true, ['', `${WORK}\nc.CommitMessage(m)`], async (stage) => {
  await hangAtSecond(stage);
  await stage.untilCommitted(2);
  expect(stage.handled).toEqual(['r0']);
  return 'the record in hand was committed while its work hung';
});

proves(
  'auto-commit-loss',
  'storing after',
  false,
  ['"enable.auto.offset.store": false,', `${WORK}\nc.StoreMessage(m)`],
  keeps,
);
proves('auto-commit-loss', 'committing after', false, [MANUAL, `${WORK}\nc.CommitMessage(m)`], keeps);

const OWN_OFFSET = `${WORK}\nc.CommitOffsets([]kafka.TopicPartition{m.TopicPartition})`;

proves('commit-off-by-one', "a record's own TopicPartition", true, [MANUAL, OWN_OFFSET], async (stage) => {
  await stage.produce(records(4));
  stage.onCall = ({ value }) => value === 'r3' && never;
  await stage.start();
  await stage.untilCalled('r3');
  expect([stage.handled, await stage.committed()]).toEqual([records(3), 2]);
  return 'with three records handled, the committed offset was 2';
});
