import type { Files } from './check';

/** Small C# projects around a snippet. */

export const USINGS = `using System.Data;
using System.Text.Json;
using Confluent.Kafka;
using Dapper;
using Microsoft.Extensions.Options;
`;

export interface Around {
  /** More properties of the `ConsumerConfig`. */
  settings?: string;
  members?: string;
  /** A mark for the line that polls. */
  mark?: string;
}

const indented = (text: string, levels: number) => text.replace(/^(?=.)/gm, '    '.repeat(levels));

export const POST = 'await http.PostAsync("http://ledger", new StringContent(result.Message.Value), token);';
export const MANUAL = { settings: 'EnableAutoCommit = false,' };

/** A hosted service in the group `g`, which has this body for each `result`. */
export const worker = (body: string, { settings = '', members = '', mark }: Around = {}): Files => ({
  'Worker.cs': `${USINGS}
namespace Shop;

public class Worker(HttpClient http, IProducer<string, string> producer, ILogger<Worker> logger) : BackgroundService
{
    protected override async Task ExecuteAsync(CancellationToken token)
    {
        var config = new ConsumerConfig
        {
            BootstrapServers = "kafka:9092",
            GroupId = "g",
${indented(settings, 3)}
        };
        using var consumer = new ConsumerBuilder<string, string>(config).Build();
        consumer.Subscribe("orders");
        while (!token.IsCancellationRequested)
        {
            var result = consumer.Consume(token);${mark ? ` //! ${mark}` : ''}
${indented(body, 3)}
        }
    }

${indented(members, 1)}
}
`,
});

/** A hosted service whose constructor takes `parameters`, and whose builder is given `config`. */
export const configured = (parameters: string, config: string, before = ''): Files => ({
  'Worker.cs': `${USINGS}
public class Worker(${parameters}) : BackgroundService
{
    protected override Task ExecuteAsync(CancellationToken token) => Task.Run(() => Loop(token));

    private void Loop(CancellationToken token)
    {
        ${before}
        using var consumer = new ConsumerBuilder<string, string>(${config}).Build();
        consumer.Subscribe("orders");
        while (true) Console.WriteLine(consumer.Consume(token).Message.Value);
    }
}
`,
});

export const appSettings = (kafka: object): Files => ({
  'appsettings.json': JSON.stringify({ Logging: { Level: 'Debug' }, Kafka: kafka }, null, 2),
});

export const program = (statements: string): Files => ({
  'Program.cs': `${USINGS}
var builder = Host.CreateApplicationBuilder(args);
${statements}
builder.Services.AddHostedService<Worker>();
builder.Build().Run();
`,
});
