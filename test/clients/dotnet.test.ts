import { describe, expect, test } from 'vitest';
import { checkAll, consumersOf, type Files } from '../support/check';
import { appSettings, configured, program, USINGS, worker } from '../support/csharp';

const FOUND = ['librdkafka billing null 60000'];
const KAFKA = appSettings({ GroupId: 'billing', MaxPollIntervalMs: 60_000, AutoOffsetReset: 'Earliest' });
const CONFIG = 'new ConsumerConfig { GroupId = "billing", MaxPollIntervalMs = 60_000 }';
const OPTIONS = {
  'KafkaOptions.cs': `public sealed class KafkaOptions {
    public const string Section = "Kafka";
    public string GroupId { get; set; } = string.Empty;
    public int MaxPollIntervalMs { get; init; } = 90_000;
    public int SessionTimeoutMs { get; init; } = 10_000;
    public ConsumerConfig Consumer { get; set; } = new();
  }`,
  'Usings.cs': 'global using Confluent.Kafka;',
};
const FROM_OPTIONS = 'new ConsumerConfig { GroupId = o.GroupId, MaxPollIntervalMs = o.MaxPollIntervalMs }';
const LOOP = 'while (true) Console.WriteLine(consumer.Consume(token).Message.Value);';
const INJECTED = {
  'Worker.cs': `${USINGS}class Worker(IConsumer<string, string> consumer) { void Run(CancellationToken token) { ${LOOP} } }`,
};

describe('finds the settings', () => {
  test.each<[string, Files]>([
    ['in an initialiser', configured('', CONFIG)],
    [
      'in properties set later',
      configured('', 'c', 'ConsumerConfig c = new(); c.GroupId = "billing"; c.Set("max.poll.interval.ms", "60000");'),
    ],
    [
      'in a dictionary',
      configured(
        '',
        'new Dictionary<string, string> { { "group.id", "billing" }, { "max.poll.interval.ms", "60000" } }',
      ),
    ],
    [
      'over a shared config',
      configured(
        '',
        'new ConsumerConfig(shared) { GroupId = $"bill{"ing"}" }',
        'var shared = new Dictionary<string, string> { ["max.poll.interval.ms"] = "60000" };',
      ),
    ],
    [
      'in a TimeSpan',
      configured(
        '',
        'new ConsumerConfig { GroupId = @"billing", MaxPollIntervalMs = (int)TimeSpan.FromMinutes(1).TotalMilliseconds }',
      ),
    ],
    [
      'in the environment',
      {
        '.env': 'GROUP=billing',
        ...configured(
          '',
          'new ConsumerConfig { GroupId = Environment.GetEnvironmentVariable("GROUP"), MaxPollIntervalMs = int.Parse(Environment.GetEnvironmentVariable("MS") ?? "60000") }',
        ),
      },
    ],
    [
      'by an indexer',
      {
        ...KAFKA,
        ...configured(
          'IConfiguration c',
          'new ConsumerConfig { GroupId = c["kafka:groupId"], MaxPollIntervalMs = c.GetValue<int>("Kafka:MaxPollIntervalMs", 5) }',
        ),
      },
    ],
    [
      'by a section',
      {
        ...KAFKA,
        ...configured(
          'IConfiguration c',
          'new ConsumerConfig { GroupId = s.GetSection("GroupId").Value, MaxPollIntervalMs = int.Parse(s["MaxPollIntervalMs"]!) }',
          'var s = c.GetSection("Kafka");',
        ),
      },
    ],
    ['by Get', { ...KAFKA, ...configured('IConfiguration c', 'c.GetSection("Kafka").Get<ConsumerConfig>()') }],
    [
      'by Bind',
      {
        ...KAFKA,
        ...configured(
          'IConfiguration c',
          'config',
          'var config = new ConsumerConfig { GroupId = "a" }; c.GetSection("Kafka").Bind(config);',
        ),
      },
    ],
    [
      'by Bind with a key',
      {
        ...KAFKA,
        ...configured('IConfiguration c', 'config', 'var config = new ConsumerConfig(); c.Bind("Kafka", config);'),
      },
    ],
    [
      'in the file of the environment',
      {
        ...appSettings({ GroupId: 'dev', MaxPollIntervalMs: 60_000 }),
        'appsettings.Production.json': '\uFEFF{ /* 生产 */ "Kafka:GroupId": "billing", }',
        'appsettings.Development.json': '{ "Kafka": { "GroupId": "x" } }',
        ...configured('IConfiguration c', 'c.GetSection("Kafka").Get<ConsumerConfig>()'),
      },
    ],
    [
      'in IOptions<ConsumerConfig>',
      {
        ...KAFKA,
        ...program('builder.Services.Configure<ConsumerConfig>(builder.Configuration.GetSection("Kafka"));'),
        ...configured('IOptions<ConsumerConfig> options', 'options.Value'),
      },
    ],
    [
      'in options of its own',
      {
        ...KAFKA,
        ...OPTIONS,
        ...program(
          'builder.Services.AddOptions<KafkaOptions>().BindConfiguration(KafkaOptions.Section).ValidateOnStart();',
        ),
        ...configured('IOptionsMonitor<KafkaOptions> options', FROM_OPTIONS, 'var o = options.CurrentValue;'),
      },
    ],
    [
      'in options set up by a lambda of the host',
      {
        ...KAFKA,
        ...OPTIONS,
        ...program(
          'Host.CreateDefaultBuilder().ConfigureServices((hostContext, services) => { services.AddOptions<KafkaOptions>().Bind(hostContext.Configuration.GetSection("Kafka")); });',
        ),
        ...configured('IOptions<KafkaOptions> options', FROM_OPTIONS, 'var o = options.Value;'),
      },
    ],
    [
      'in a config inside options',
      {
        ...appSettings({ Consumer: { GroupId: 'billing', MaxPollIntervalMs: '60000' } }),
        ...OPTIONS,
        'Setup.cs':
          'static class Setup { public static void AddKafka(this IServiceCollection services, IConfiguration c) => services.Configure<KafkaOptions>(c.GetSection("Kafka")); }',
        ...configured('IOptions<KafkaOptions> options', 'options.Value.Consumer'),
      },
    ],
    [
      'in a registered config',
      {
        ...KAFKA,
        ...program(
          'var config = new ConsumerConfig();\nbuilder.Configuration.Bind("Kafka", config);\nbuilder.Services.AddSingleton(config);',
        ),
        ...configured('ConsumerConfig config', 'config'),
      },
    ],
    [
      'in a registered consumer',
      {
        ...program(
          `builder.Services.AddSingleton<IConsumer<string, string>>(sp => new ConsumerBuilder<string, string>(${CONFIG}).Build());`,
        ),
        ...INJECTED,
      },
    ],
    [
      'in a factory without a type argument',
      {
        ...KAFKA,
        ...program(
          'builder.Services.AddSingleton(sp => { var c = sp.GetRequiredService<IConfiguration>().GetSection("Kafka").Get<ConsumerConfig>(); return new ConsumerBuilder<string, string>(c).Build(); });',
        ),
        ...INJECTED,
      },
    ],
    [
      'through an extension method',
      {
        'Tuning.cs': `${USINGS}static class Tuning { public static ConsumerConfig Patient(this ConsumerConfig c, int seconds = 1, int ms = 0) { c.MaxPollIntervalMs = seconds * 1000 + ms; return c; } }`,
        ...configured('', 'new ConsumerConfig { GroupId = "billing" }.Patient(ms: 59_000)'),
      },
    ],
    ...['Pump', 'Process'].map((name): [string, Files] => [
      `of a consumer that the extension method ${name} polls`,
      {
        'Polling.cs': `${USINGS}static class Polling { public static void ${name}(this IConsumer<string, string> consumer, CancellationToken token) { ${LOOP} } }`,
        'Program.cs': `${USINGS}using var made = new ConsumerBuilder<string, string>(${CONFIG}).Build();\nmade.${name}(default);`,
      },
    ]),
    [
      'behind an optional consumer that nothing registers',
      {
        'Worker.cs': `${USINGS}class Worker { readonly IConsumer<string, string> consumer; public Worker(IConsumer<string, string>? given = null) { consumer = given ?? new ConsumerBuilder<string, string>(${CONFIG}).Build(); } void Run(CancellationToken token) { ${LOOP} } }`,
      },
    ],
    [
      'through a generic extension method',
      {
        ...KAFKA,
        ...OPTIONS,
        'Reading.cs':
          'static class Reading { public static T Required<T>(this IConfiguration c, string key) => c.GetRequiredSection(key).Get<T>() ?? throw new Exception(); }',
        ...configured('IConfiguration c', FROM_OPTIONS, 'var o = c.Required<KafkaOptions>("Kafka");'),
      },
    ],
    [
      "with the group, and nothing else, from the developers' file",
      {
        ...appSettings({ MaxPollIntervalMs: 60_000 }),
        'appsettings.Development.json': '{ "Kafka": { "GroupId": "billing", "MaxPollIntervalMs": 50000 } }',
        ...configured('IConfiguration c', 'c.GetSection("Kafka").Get<ConsumerConfig>()'),
      },
    ],
    [
      'with a group named after the subclass',
      {
        'Base.cs': `${USINGS}abstract class Base { void Run(CancellationToken token) { var consumer = new ConsumerBuilder<string, string>(${CONFIG.replace('"billing"', 'GetType().Name.ToLower()')}).Build(); ${LOOP} } }`,
        'Billing.cs': 'class Billing : Base { }',
      },
    ],
    [
      'through a base class and a property',
      {
        'Base.cs': `${USINGS}namespace A.B { public abstract class Base { private readonly IConsumer<string, string> consumer; protected abstract string Group { get; } protected Base(int ms) { consumer = new ConsumerBuilder<string, string>(Make(ms)).Build(); } ConsumerConfig Make(int ms) => new() { GroupId = Group, MaxPollIntervalMs = ms }; public void Run(CancellationToken token) { ${LOOP} } } }`,
        'Billing.cs':
          'namespace A.B.C; class Billing() : Base(60_000) { protected override string Group => "billing"; }',
      },
    ],
    [
      'in a local function below its call',
      {
        'Program.cs': `${USINGS}var group = "billing";\nRun(default);\nvoid Run(CancellationToken token) { using var consumer = new Confluent.Kafka.ConsumerBuilder<string, string>(Make()).Build(); ${LOOP} }\nConsumerConfig Make() => new() { GroupId = group, MaxPollIntervalMs = 60_000 };`,
      },
    ],
  ])('%s', async (_, files) => expect(await consumersOf(files)).toEqual(FOUND));
});

test('a section that is out of sight leaves the defaults assumed', async () => {
  const files = configured(
    'IConfiguration c',
    'config',
    'var config = new ConsumerConfig { MaxPollIntervalMs = 5 }; c.Bind("Kafka", config);',
  );
  expect((await checkAll(files)).findings.map(({ severity }) => severity)).toEqual(['warning']);
});

test('each host of a shared consumer has its own settings', async () => {
  const uses = '<Project><ItemGroup><ProjectReference Include="..\\Shared\\Shared.csproj" /></ItemGroup></Project>';
  const files = {
    'Shared/Shared.csproj': '<Project />',
    'Shared/Worker.cs': configured('IConfiguration c', 'c.GetSection("Kafka").Get<ConsumerConfig>()')['Worker.cs'],
    ...Object.fromEntries(
      ['a', 'b'].flatMap((name) => [
        [`${name}/${name}.csproj`, uses],
        [`${name}/appsettings.json`, appSettings({ GroupId: name })['appsettings.json']],
      ]),
    ),
  };
  expect(await consumersOf(files)).toEqual(['librdkafka a null 300000', 'librdkafka b null 300000']);
});

test.each<[string, Files]>([
  ['its project', { 'A.csproj': '<Project><PackageReference Include="Confluent.Kafka" Version="1.6.3" /></Project>' }],
  [
    'a central list',
    {
      'A.csproj':
        '<Project><!-- <PackageReference Include="Confluent.Kafka" Version="2.1.0" /> --><PackageReference Include="Confluent.Kafka" /></Project>',
      'Directory.Packages.props':
        '<Project><V>1.6.3</V><PackageVersion Include="confluent.kafka" Version="$(V)" /></Project>',
    },
  ],
])('a version in %s gives its default session', async (_, manifest) => {
  const files = worker('', { settings: 'MaxPollIntervalMs = 20_000,' });
  const refused = async (all: Files) => (await checkAll(all)).findings.filter(({ rule }) => rule === 'invalid-config');
  expect(await refused(files)).toHaveLength(1);
  expect(await refused({ ...files, ...manifest })).toEqual([]);
});

test('a project may import the client for all its files', async () => {
  const code = configured('', CONFIG)['Worker.cs'].replace(USINGS, '');
  expect(await consumersOf({ 'Worker.cs': code })).toEqual([]);
  expect(await consumersOf({ 'Worker.cs': code, 'A.csproj': '<Using Include="Confluent.Kafka" />' })).toEqual(FOUND);
});

test.each<[string, Files]>([
  ['a test project', { 'Shop.UnitTests/Worker.cs': configured('', CONFIG)['Worker.cs'] }],
  ['generated code', { 'Worker.cs': `// <auto-generated />\n${configured('', CONFIG)['Worker.cs']}` }],
  ["another library's consumer", { 'Worker.cs': INJECTED['Worker.cs'].replace('Confluent.Kafka', 'MassTransit') }],
])('passes over %s', async (_, files) => expect(await consumersOf(files)).toEqual([]));

describe('a file as people save it', () => {
  const text = worker('Thread.Sleep(400_000);')['Worker.cs'];
  const summary = async (code: string) =>
    (await checkAll({ 'Worker.cs': code })).findings.map(({ message }) => message);
  test.each([
    ['CRLF and a mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['tabs and Chinese', text.replaceAll('    ', '\t').replace('var result', '/* 消费 */ var result')],
    [
      'regions and conditions',
      text.replace(
        'Thread.Sleep(400_000);',
        '\n#region a\n#if DEBUG\nThread.Sleep(1);\n#else\nThread.Sleep(400_000);\n#endif\n#endregion\n',
      ),
    ],
    ['a half-typed member', text.replace(/\}\s*$/, '    void Next() { logger.\n    }\n}\n')],
  ])('%s', async (_, saved) => {
    expect(await summary(text)).toHaveLength(1);
    expect(await summary(saved)).toEqual(await summary(text));
  });

  test('is read wherever it is cut', async () => {
    for (let end = text.indexOf('.Consume(') + 9; end < text.length; end += 7) await summary(text.slice(0, end));
    for (let at = 0; at < text.length; at += 31) await summary(text.slice(0, at) + text.slice(at + 9));
  });
});
