import type { Assessment } from '../../analysis/assessment';
import { fixesOf } from '../../fixes/fix';
import { type Problem, type Rule, shortened, trailFrom } from '../rule';

const page = `# consume-loop

A call that runs a consumer ends by itself, and nothing makes it again. Sarama's \`Consume\` lasts for one generation of
its group: it returns \`nil\` at the first rebalance, as when another instance starts or stops. The program then exits as
if all were well, or goes on running and reads nothing.

The rule fires only where every way from \`main\` to the call is in sight, and none has a loop. It is silent where a
function on the way is called from a loop, calls itself, has a \`goto\`, is passed to other code, or has no caller in the
project.

## Example

\`\`\`go faulty
type handler struct{}

func (handler) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (handler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

func (handler) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for message := range claim.Messages() {
		if err := handle(message.Value); err != nil {
			return err
		}
		session.MarkMessage(message, "")
	}
	return nil
}
\`\`\`

\`\`\`go faulty
func main() {
	ctx := context.Background()
	config := sarama.NewConfig()
	config.Consumer.Offsets.Initial = sarama.OffsetOldest
	group, err := sarama.NewConsumerGroup([]string{"localhost:9092"}, "billing", config)
	if err != nil {
		log.Fatal(err)
	}
	defer group.Close()
	if err := group.Consume(ctx, []string{"orders"}, handler{}); err != nil {
		log.Fatal(err)
	}
}
\`\`\`

Each pass of a loop joins the group again:

\`\`\`go mended
func main() {
	ctx := context.Background()
	config := sarama.NewConfig()
	config.Consumer.Offsets.Initial = sarama.OffsetOldest
	group, err := sarama.NewConsumerGroup([]string{"localhost:9092"}, "billing", config)
	if err != nil {
		log.Fatal(err)
	}
	defer group.Close()
	for ctx.Err() == nil {
		if err := group.Consume(ctx, []string{"orders"}, handler{}); err != nil {
			log.Fatal(err)
		}
	}
}
\`\`\`

## Fixes

**Call Consume in a loop**, as above. It is offered where an error leaves the loop, and not where the handler may close a
channel, since \`Setup\` now runs once for each generation.
`;

function check({ consumer }: Assessment): Problem[] {
  const call = consumer.unlooped?.();
  if (!call) return [];
  return [
    {
      severity: 'warning',
      message: `${call.name} is called once, but ${call.ends}, and then nothing more is read. Call it in a loop.`,
      site: shortened(call.site),
      trail: trailFrom(consumer, []),
      fixes: () => fixesOf(call.remedies()),
    },
  ];
}

export const consumeLoop: Rule = {
  name: 'consume-loop',
  summary: 'A call that must be looped is made once.',
  page,
  check,
};
