import type { Report } from '../../server/src/service/report';
import type { Service } from '../../server/src/service/service';
import { deployment, env, configMap } from '../environments/support';
import type { Files } from '../support/check';
import { appSettings, configured, program } from '../support/csharp';
import { GO_MOD, goFile } from '../support/go';
import { kotlinFile, kotlinListener } from '../support/kotlin';
import { javaFile, kafkaJsHandler, springListener } from '../support/projects';
import { pythonFiles } from '../support/python';

/** A faulty service in each language, spread over a handler, a helper, a manifest and its settings' formats. */

const java: Files = {
  ...springListener('ledger.post(record.key());', { members: '@Autowired Ledger ledger;' }),
  ...javaFile(
    `@Service class Ledger {
  @Autowired JdbcTemplate jdbc;
  void post(String id) throws Exception {
    Thread.sleep(2000);
    jdbc.update("INSERT INTO charges (id) VALUES (?)", id);
    jdbc.update("INSERT INTO entries (id) VALUES (?)", id);
  }
}`,
    ['org.springframework.jdbc.core.JdbcTemplate'],
  ),
  'src/main/resources/application.properties':
    'spring.kafka.consumer.max-poll-records=${BATCH:400}\nspring.kafka.consumer.heartbeat-interval=30s\n',
  'src/main/resources/db/migration/V1__entries.sql':
    'CREATE TABLE entries (\n  id text PRIMARY KEY\n);\nCREATE TABLE charges (\n  id text\n);\n',
  'pollwise.yaml': 'safetyFactor: 3\nenvironments:\n  prod:\n    - k8s/prod.yaml\n',
  'k8s/prod.yaml': `${deployment(`${env({ BATCH: '300' })}\nenvFrom: [{ configMapRef: { name: settings } }]`)}\n---\n${configMap('SPRING_KAFKA_CONSUMER_PROPERTIES_MAX_POLL_INTERVAL_MS: "20000"')}`,
};

const { 'src/main/kotlin/Listener.kt': listener } = kotlinListener('post(record.key())');

const kotlin: Files = {
  'build.gradle.kts':
    'plugins {\n  id("org.springframework.boot") version "3.5.0"\n}\ndependencies {\n  implementation("org.springframework.kafka:spring-kafka")\n}\n',
  'src/main/kotlin/Listener.kt': listener,
  ...kotlinFile('Ledger', 'fun post(id: String) {\n    repeat(2) { Thread.sleep(1000) }\n}'),
  'src/main/resources/application.yml':
    'spring:\n  kafka:\n    consumer:\n      max-poll-records: 400\n      properties:\n        group.protocol: consumer\n',
};

const typescript: Files = {
  ...kafkaJsHandler('await post(message.key);', { top: "import 'dotenv/config';\nimport { post } from './ledger';" }),
  'src/ledger.ts': `import settings from './settings.json';

export async function post(id: string) {
  await new Promise((wake) => setTimeout(wake, settings.pauseMs + Number(process.env.EXTRA_MS)));
  await fetch(\`http://ledger/\${id}\`);
}
`,
  'src/settings.json': '{\n  "pauseMs": 20000\n}\n',
  '.env': 'EXTRA_MS=15000\n',
};

const python = pythonFiles({
  'requirements.txt': 'kafka-python==2.0.2\nrequests',
  'worker.py': `
    import configparser, os
    from kafka import KafkaConsumer
    from ledger import post

    config = configparser.ConfigParser()
    config.read("worker.ini")
    consumer = KafkaConsumer("orders", group_id=config["kafka"]["group"], max_poll_records=int(os.getenv("BATCH", "400")))
    for message in consumer:
        post(message.key)`,
  'ledger.py': `
    import time
    import requests

    def post(key):
        time.sleep(2)
        requests.get(f"http://ledger/{key}")`,
  'worker.ini': '[kafka]\ngroup = billing',
  'compose.yaml': 'services:\n  worker:\n    build: .\n    environment:\n      BATCH: "300"',
  'pollwise.yaml': 'environments:\n  local: [compose.yaml]',
});

const go: Files = {
  'go.mod': GO_MOD,
  'main.go': goFile(
    `type Config struct {
	Kafka Kafka
}

type Kafka struct {
	Group string \`mapstructure:"group"\`
}

func load() *Config {
	var config Config
	viper.Unmarshal(&config)
	return &config
}

func main() {
	c, _ := kafka.NewConsumer(&kafka.ConfigMap{"group.id": load().Kafka.Group, "max.poll.interval.ms": 60000})
	c.SubscribeTopics([]string{"orders"}, nil)
	for {
		m, err := c.ReadMessage(-1)
		if err != nil {
			continue
		}
		post(string(m.Key))
	}
}`,
    'main',
    'github.com/spf13/viper',
  ),
  'ledger.go': goFile('func post(id string) {\n\ttime.Sleep(90 * time.Second)\n\thttp.Get("http://ledger/" + id)\n}'),
  'config.toml': '[kafka]\ngroup = "billing"\n',
};

const csharp: Files = {
  'Shop.csproj':
    '<Project Sdk="Microsoft.NET.Sdk.Worker">\n  <ItemGroup>\n    <PackageReference Include="Confluent.Kafka" Version="2.3.0" />\n  </ItemGroup>\n</Project>\n',
  ...program(''),
  'Worker.cs': configured('IConfiguration c', 'c.GetSection("Kafka").Get<ConsumerConfig>()')['Worker.cs'].replace(
    'Console.WriteLine',
    'Ledger.Post',
  ),
  'Ledger.cs':
    'static class Ledger\n{\n    public static void Post(string id)\n    {\n        Thread.Sleep(90000);\n    }\n}\n',
  ...appSettings({ GroupId: 'billing', MaxPollIntervalMs: 60_000 }),
};

export const SERVICES = Object.entries({ java, kotlin, typescript, python, go, csharp });

export const isCode = (path: string): boolean => /\.(java|kt|ts|py|go|cs)$/.test(path);

/** What a report says, wherever in its files that is. */
export const gistOf = ({ consumers, findings, skipped }: Report) => ({
  skipped,
  consumers: consumers.map(({ headline }) => headline),
  findings: findings.map(({ rule, severity, message }) => `${rule} ${severity} ${message}`),
});

/** A report, with all that adapters work out from it later. */
export async function fullReport(service: Service): Promise<Report> {
  const report = await service.report();
  for (const each of report.consumers)
    for (const ask of ['details', 'delivery', 'unknowns', 'outline', 'plan', 'refactorings']) each[ask]();
  for (const finding of report.findings) finding.fixes();
  return report;
}
