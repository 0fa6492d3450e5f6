import { expect, test } from 'vitest';
import type { Files } from '../support/check';
import { configMap, deployment, env, listener, mended, pom, prod, PROPERTIES, reportIn } from './support';

const quarkus = (properties: string): Files => ({
  'pom.xml':
    '<project><dependencies><dependency><artifactId>quarkus-messaging-kafka</artifactId></dependency></dependencies></project>',
  [PROPERTIES]: `mp.messaging.incoming.new-orders.connector=smallrye-kafka\n${properties}`,
  'src/main/java/A.java': `import org.eclipse.microprofile.reactive.messaging.Incoming;
@jakarta.enterprise.context.ApplicationScoped class A { @Incoming("new-orders") void on(String order) {} }`,
});

const dotnet = (config: string): Files => ({
  'Orders.csproj':
    '<Project><ItemGroup><PackageReference Include="Confluent.Kafka" Version="2.5.0" /></ItemGroup></Project>',
  'appsettings.json': '{ "Kafka": { "GroupId": "own", "BootstrapServers": "k:9092" } }',
  'appsettings.Staging.json': '{ "Kafka": { "GroupId": "live" } }',
  'Worker.cs': `using Confluent.Kafka; using Microsoft.Extensions.Configuration;
class Worker(IConfiguration configuration) : Microsoft.Extensions.Hosting.BackgroundService {
  protected override async Task ExecuteAsync(CancellationToken stop) {
    var consumer = new ConsumerBuilder<string, string>(${config}).Build();
    consumer.Subscribe("orders");
    while (true) { var result = consumer.Consume(stop); }
  }
}`,
});

const java = (group: string): Files => ({
  'src/main/java/A.java': `import java.util.*; import org.apache.kafka.clients.consumer.*;
class A { public static void main(String[] args) {
  Properties props = new Properties();
  props.put("group.id", ${group});
  var consumer = new KafkaConsumer<String, String>(props);
  consumer.subscribe(List.of("orders"));
  while (true) for (var record : consumer.poll(java.time.Duration.ofSeconds(1))) System.out.println(record);
} }`,
});

const python: Files = {
  'main.py': `import os
from kafka import KafkaConsumer
consumer = KafkaConsumer("orders", group_id=os.getenv("GROUP", "own"), max_poll_records=int(os.environ.get("BATCH", "20")))
# pollwise: p99=1s
for message in consumer:
    print(message)
`,
};

const BOUND = 'configuration.GetSection("Kafka").Get<ConsumerConfig>()';
const GROUP = { GROUP: 'live' };

test.each<[string, Files, Record<string, string>]>([
  ['Java', java('System.getenv().getOrDefault("GROUP", "own")'), GROUP],
  ["Java's system properties", java('System.getProperty("group", "own")'), { JAVA_OPTS: '-Dgroup=live', group: 'no' }],
  [
    'Kotlin',
    {
      'src/main/kotlin/A.kt': `import org.apache.kafka.clients.consumer.KafkaConsumer
fun main() {
  val consumer = KafkaConsumer<String, String>(mapOf("group.id" to (System.getenv("GROUP") ?: "own")))
  consumer.subscribe(listOf("orders"))
  while (true) { for (record in consumer.poll(java.time.Duration.ofSeconds(1))) println(record) }
}`,
    },
    GROUP,
  ],
  [
    'TypeScript, over .env',
    {
      '.env': 'GROUP=own',
      'main.ts': `import { Kafka } from 'kafkajs';
const { GROUP } = process.env;
new Kafka({ brokers: [] }).consumer({ groupId: GROUP }).run({ eachMessage: async () => {} });`,
    },
    GROUP,
  ],
  ['Python', python, GROUP],
  [
    'Go',
    {
      'go.mod': 'module orders\n',
      'main.go': `package main
import ("context"; "os"; "github.com/segmentio/kafka-go")
func main() {
	group := os.Getenv("GROUP")
	if group == "" { group = "own" }
	reader := kafka.NewReader(kafka.ReaderConfig{GroupID: group, Topic: "orders"})
	for { reader.ReadMessage(context.Background()) }
}`,
    },
    GROUP,
  ],
  ['C#', dotnet('new ConsumerConfig { GroupId = Environment.GetEnvironmentVariable("GROUP") ?? "own" }'), GROUP],
  [".NET's sections", dotnet(BOUND), { KAFKA__GROUPID: 'live' }],
  [
    ".NET's keys",
    dotnet('new ConsumerConfig { GroupId = configuration["Kafka:GroupId"] }'),
    { Kafka__GroupId: 'live' },
  ],
  [".NET's environment", dotnet(BOUND), { DOTNET_ENVIRONMENT: 'Staging' }],
  [
    "Quarkus's keys",
    quarkus('mp.messaging.incoming.new-orders.group.id=own'),
    { MP_MESSAGING_INCOMING_NEW_ORDERS_GROUP_ID: 'live' },
  ],
  ["Quarkus's new keys", quarkus('kafka.group.id=own'), { MP_MESSAGING_INCOMING_NEW_ORDERS_GROUP_ID: 'live' }],
  ["Quarkus's placeholders", quarkus('kafka.group.id=${GROUP:own}'), GROUP],
  ["Quarkus's profile", quarkus('kafka.group.id=own\n%staging.kafka.group.id=live'), { QUARKUS_PROFILE: 'staging' }],
  [
    "an annotation's placeholder",
    {
      'pom.xml': pom('orders'),
      [PROPERTIES]: 'app.group-name=own',
      'src/main/java/app/Listener.java': listener('${app.group-name}'),
    },
    { APP_GROUPNAME: 'live' },
  ],
  [
    'Spring Cloud Stream',
    {
      'pom.xml': pom('orders').replace(
        '</project>',
        '<dependencies><dependency><artifactId>spring-cloud-stream-binder-kafka</artifactId></dependency></dependencies>$&',
      ),
      [PROPERTIES]: 'spring.cloud.stream.bindings.take-in-0.group=own',
      'src/main/java/A.java': `import java.util.function.Consumer; import org.springframework.context.annotation.*;
@Configuration class A { @Bean Consumer<String> take() { return order -> {}; } }`,
    },
    {
      SPRING_CLOUD_STREAM_BINDINGS_TAKE_IN_0_GROUP: 'live',
      SPRING_CLOUD_STREAM_BINDINGS_TAKE_IN_0_CONSUMER_MAX_ATTEMPTS: '2',
    },
  ],
])('variables feed %s', async (_, own, variables) => {
  const files = { ...own, ...prod({ 'k.yaml': deployment(env(variables)) }) };
  const [usual, deployed] = [await reportIn(files), await reportIn(files, 'prod')];
  expect([usual, deployed].map(({ consumers }) => consumers.map(({ groupId }) => groupId))).toEqual([
    ['own'],
    ['live'],
  ]);
  expect(deployed.findings.filter(({ rule }) => rule.endsWith('-config'))).toEqual([]);
});

test.each<[string, Files, string, string]>([
  ['.NET', dotnet(BOUND), 'appsettings.Production.json: \'{ "Kafka": { "GroupId": "live" } }\'', '/app'],
  ['Quarkus', quarkus('kafka.group.id=own'), 'application.properties: kafka.group.id=live', '/deployments/config'],
])('%s reads a mounted file', async (_, own, data, path) => {
  const manifest =
    configMap(data) +
    deployment(
      `volumeMounts: [{ name: a, mountPath: ${path} }]`,
      'volumes: [{ name: a, configMap: { name: settings } }]',
    );
  expect((await reportIn({ ...own, ...prod({ 'k.yaml': manifest }) }, 'prod')).consumers[0].groupId).toBe('live');
});

test('a fix follows a look-up in code to the container that starts the consumer', async () => {
  const compose = `services:
  web: { build: ., command: python web.py, environment: [BATCH=900] }
  worker: { build: ., command: python main.py, environment: [BATCH=400], stop_grace_period: 1h }`;
  expect(await mended({ ...python, 'compose.yaml': compose })).toEqual({
    'compose.yaml': compose.replace('400', '150'),
  });
});

test("of an image's several programs, only the consumer's own is tied", async () => {
  const running = (name: string) => deployment(env({ BATCH: '400' }), '', name).replace(`shop/${name}`, 'shop');
  const { findings } = await reportIn({
    'pyproject.toml': 'name = "shop"',
    'apps/billing/main.py': python['main.py'],
    'apps/auth/main.py': '',
    'k8s/auth/k.yaml': running('auth'),
    'k8s/billing/k.yaml': running('billing'),
  });
  expect(findings.filter(({ rule }) => rule === 'poll-budget').map(({ message }) => message.split(':')[0])).toEqual([
    'In environment k8s/billing',
  ]);
});
