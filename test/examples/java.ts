import type { Files } from '../support/check';
import { importsFor } from './java-imports';

const TYPE = /^(?:(?:public|final|abstract) )*(?:class|interface|record|enum) (\w+)/m;
const MEMBER = /^(@\w|(private|public|protected|static|void) )/m;
const IMPORT = /^import .*\n/gm;
const SERIALIZATION = 'org.apache.kafka.common.serialization';

const LISTENER = `@KafkaListener(topics = "orders", groupId = "billing")
void on(ConsumerRecord<String, String> record) {
  handle(record);
}`;

const LOOP = `var consumer = new KafkaConsumer<String, String>(props);
consumer.subscribe(List.of("orders"));
while (true) {
  for (var record : consumer.poll(Duration.ofMillis(100))) handle(record);
}`;

const APPLICATION = `@SpringBootApplication
public class Application {
  public static void main(String[] args) {
    SpringApplication.run(Application.class, args);
  }
}`;

/** Fields that an example may use without declaring them. */
const FIELDS = {
  log: 'private static final Logger log = LoggerFactory.getLogger("example");',
  producer: `private static final KafkaProducer<String, String> producer = new KafkaProducer<>(
    Map.<String, Object>of("bootstrap.servers", "localhost:9092"), new StringSerializer(), new StringSerializer());`,
};

const indented = (code: string) => code.replace(/^(?=.)/gm, '  ');

const lacks = (code: string, name: string) =>
  new RegExp(`(?<![.\\w])${name}[.,)]`).test(code) && !new RegExp(`[\\w>] ${name}( =|[;,)])`).test(code);

/** The statements that make `props`: what every consumer needs, unless the example's own file is to hold it. */
function propsFrom(settingsFile: string | undefined, ownGroup: boolean): string {
  return [
    'Properties props = new Properties();',
    'props.put("bootstrap.servers", "localhost:9092");',
    `props.put("key.deserializer", "${SERIALIZATION}.StringDeserializer");`,
    `props.put("value.deserializer", "${SERIALIZATION}.StringDeserializer");`,
    ...(ownGroup ? [] : ['props.put("group.id", "billing");']),
    ...(settingsFile ? [`props.load(Example.class.getResourceAsStream("/${settingsFile}"));`] : []),
  ].join('\n');
}

const mainOf = (body: string) => `public static void main(String[] args) throws Exception {\n${indented(body)}\n}`;

/** Statements become `main`. Members need a `main` of their own, or a `run`, which may take the `Properties`. */
function plainMembers(code: string, settingsFile: string | undefined): string {
  const props = propsFrom(settingsFile, settingsFile !== undefined || /"group\.id"|GROUP_ID_CONFIG/.test(code));
  if (!MEMBER.test(code)) return mainOf(lacks(code, 'props') ? `${props}\n${code}` : code);
  if (code.includes('void main(')) return code;
  const start = code.includes('void run(Properties') ? `${props}\nnew Example().run(props);` : 'new Example().run();';
  return `${mainOf(start)}\n\n${code}`;
}

/** Whether a block starts with a type, after any comments and annotations. */
const isWholeType = (code: string) => TYPE.test(code.split('\n').find((line) => /^\w/.test(line)) ?? '');

interface Setting {
  isSpring: boolean;
  settingsFile?: string;
}

function typeOf(code: string, { isSpring, settingsFile }: Setting): string {
  if (isWholeType(code)) return code;
  const stereotype = isSpring ? '@Component\n' : '';
  return `${stereotype}public class Example {\n${indented(isSpring ? code : plainMembers(code, settingsFile))}\n}`;
}

function fileOf(block: string, setting: Setting): [string, string] {
  const bare = typeOf(block.replace(IMPORT, '').trim(), setting);
  const fields = Object.entries(FIELDS).flatMap(([name, field]) => (lacks(bare, name) ? [`  ${field}\n`] : []));
  const type = bare.replace(new RegExp(`${TYPE.source}[^{]*{\n`, 'm'), (head) => head + fields.join(''));
  const imports = importsFor(type, block.match(IMPORT) ?? []);
  return [`src/main/java/app/${TYPE.exec(type)[1]}.java`, `package app;\n\n${imports.join('')}\n${type}\n`];
}

/** A file for each block; a later block replaces an earlier one for the same class. With no consumer, adds one. */
export function javaSources(blocks: string[], setting: Setting): Files {
  const filesOf = (each: string[]) => Object.fromEntries(each.map((block) => fileOf(block, setting)));
  if (!setting.isSpring) return filesOf(blocks.length > 0 ? blocks : [LOOP]);
  const listens = blocks.some((block) => /@KafkaListener|MessageListener\b/.test(block));
  const listener = listens ? [] : [`@Component\npublic class Listener {\n${indented(LISTENER)}\n}`];
  return filesOf([APPLICATION, ...listener, ...blocks]);
}

const dependency = (coordinates: string) => {
  const [group, artifact, version] = coordinates.split(':');
  return `<groupId>${group}</groupId><artifactId>${artifact}</artifactId>${version ? `<version>${version}</version>` : ''}`;
};

export function pomOf(client: 'spring' | 'java', version: string, { hasDatabase }: { hasDatabase: boolean }): string {
  const spring =
    parseInt(version) < 4
      ? 'org.springframework.kafka:spring-kafka'
      : 'org.springframework.boot:spring-boot-starter-kafka';
  const libraries = [
    client === 'spring' ? spring : `org.apache.kafka:kafka-clients:${version}`,
    ...(hasDatabase ? ['org.xerial:sqlite-jdbc'] : []),
  ];
  const parent = `<parent>${dependency(`org.springframework.boot:spring-boot-starter-parent:${version}`)}</parent>`;
  return `<project>
  ${client === 'spring' ? parent : ''}
  <artifactId>app</artifactId>
  <dependencies>${libraries.map((each) => `<dependency>${dependency(each)}</dependency>`).join('')}</dependencies>
</project>`;
}
