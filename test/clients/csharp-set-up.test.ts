import { expect, test } from 'vitest';
import { about, consumersOf, type Files } from '../support/check';
import { appSettings, configured, POST, program, USINGS, worker } from '../support/csharp';

const BUILD = 'new ConsumerBuilder<string, string>(new ConsumerConfig { GroupId = "g" }).Build()';
const FOUND = ['librdkafka g null 300000'];

const polling = (header: string, consumer: string, members = ''): Files => ({
  'Worker.cs': `${USINGS}
public ${header} : BackgroundService
{
    ${members}
    protected override async Task ExecuteAsync(CancellationToken token)
    {
        var consumer = ${consumer};
        while (true) Console.WriteLine(consumer.Consume(token));
    }
}`,
});

const INJECTED = polling('class Worker(IConsumer<string, string> given)', 'given');
const SUBCLASS = {
  'Kafka.cs': `${USINGS}public class KafkaOptions : ConsumerConfig { public KafkaOptions() { MaxPollIntervalMs = 400_000; } }`,
};

test.each<[string, Files, string[]]>([
  [
    'another part of its class',
    {
      ...polling('partial class Worker', 'Make()'),
      'Worker.Kafka.cs': `${USINGS}public partial class Worker { IConsumer<string, string> Make() => ${BUILD}; }`,
    },
    FOUND,
  ],
  [
    'a namesake of its class in another namespace',
    {
      ...polling('partial class Worker', 'Make()'),
      'Other.cs': `${USINGS}namespace Other;\npublic partial class Worker { IConsumer<string, string> Make() => ${BUILD}; }`,
    },
    [],
  ],
  [
    'a Lazy',
    polling('class Worker', 'lazy.Value', `readonly Lazy<IConsumer<string, string>> lazy = new(() => ${BUILD});`),
    FOUND,
  ],
  [
    "Aspire's callback",
    { ...INJECTED, ...program('builder.AddKafkaConsumer<string, string>("kafka", s => s.Config.GroupId = "g");') },
    FOUND,
  ],
  [
    "Aspire's section",
    {
      ...INJECTED,
      ...program('builder.AddKafkaConsumer<string, string>("kafka");'),
      'appsettings.json': JSON.stringify({
        Aspire: { Confluent: { Kafka: { Consumer: { Config: { GroupId: 'g' } } } } },
      }),
    },
    FOUND,
  ],
  [
    'a subclass of the config and an action',
    {
      ...SUBCLASS,
      ...configured('IOptions<KafkaOptions> options', 'options.Value'),
      ...program('Action<KafkaOptions> set = o => o.GroupId = "g";\nbuilder.Services.Configure(set);'),
    },
    ['librdkafka g null 400000'],
  ],
  [
    'a subclass of the config and a section',
    {
      ...SUBCLASS,
      ...appSettings({ GroupId: 'g' }),
      ...configured('IConfiguration c', 'c.GetSection("Kafka").Get<KafkaOptions>()'),
    },
    ['librdkafka g null 400000'],
  ],
  [
    'parsed and formatted text',
    {
      ...appSettings({ Interval: '600000' }),
      ...configured(
        'IConfiguration c',
        'new ConsumerConfig { GroupId = string.Format("{0}-a", typeof(Worker).Name), MaxPollIntervalMs = int.TryParse(c["Kafka:Interval"], out var ms) ? ms : 1 }',
      ),
    },
    ['librdkafka Worker-a null 600000'],
  ],
  [
    'a loop that waits for the broker',
    polling(
      'class Worker',
      `null as IConsumer<string, string>;\nwhile (true) { try { consumer = ${BUILD}; break; } catch { } }`,
    ),
    FOUND,
  ],
])('a consumer that is set up by %s', async (_, files, expected) => {
  expect(await consumersOf(files)).toEqual(expected);
});

test("an instrumented poll's function is the work", () => {
  const { 'Worker.cs': text } = worker('', { mark: 'auto-commit-loss' });
  const poll = `await consumer.ConsumeWithInstrumentation(async (result, token) => { ${POST} }, token);`;
  return about('auto-commit-loss').expectMarked({
    'Worker.cs': text.replace('var result = consumer.Consume(token);', poll),
  });
});
