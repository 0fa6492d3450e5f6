import type { Files } from './check';
import { javaFile } from './projects';

/** Small Cloud Stream and Quarkus services. */

const dependencies = (names: string[]) =>
  `<dependencies>${names.map((name) => `<dependency><artifactId>${name}</artifactId></dependency>`).join('')}</dependencies>`;

const resource = (config: string): Files => ({
  [`src/main/resources/application.${/^["\w%]+:$/m.test(config) ? 'yml' : 'properties'}`]: `${config}\n`,
});

const USUAL = ['java.net.URL', 'java.util.function.*', 'com.fasterxml.jackson.databind.ObjectMapper'];

const STREAM_IMPORTS = [
  ...USUAL,
  'java.util.function.Consumer',
  'org.springframework.jdbc.core.JdbcTemplate',
  'org.springframework.kafka.core.KafkaTemplate',
  'org.springframework.kafka.support.*',
  'org.springframework.messaging.Message',
];

export const COMMON = 'spring.cloud.stream.bindings.bill-in-0';
export const KAFKA = 'spring.cloud.stream.kafka.bindings.bill-in-0';
export const BINDER = 'spring.cloud.stream.kafka.binder';
export const BOUND = `spring.cloud.function.definition=bill\n${COMMON}.destination=orders\n${COMMON}.group=billing`;

export const streamProject = (config: string, codes: string[], binders = ['kafka']): Files => ({
  'pom.xml': `<project>
  <parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId><version>3.5.0</version></parent>
  <artifactId>app</artifactId>${dependencies(binders.map((name) => `spring-cloud-stream-binder-${name}`))}</project>`,
  ...resource(config),
  ...Object.assign({}, ...codes.map((code) => javaFile(code, STREAM_IMPORTS))),
});

/** The bean `bill`, whose lambda has this body and `order` in scope. `mark` goes on the line of its name. */
export const bill = (body = '', { takes = 'String', mark = '', above = '' } = {}) => `@Configuration class Billing {
  @Autowired JdbcTemplate jdbc;
  @Autowired KafkaTemplate<String, String> kafka;
  final ExecutorService pool = Executors.newFixedThreadPool(4);
  ${above}
  @Bean
  Consumer<${takes}> bill() { ${mark && `//! ${mark}`}
    return order -> {
      ${body}
    };
  }
}`;

export const stream = (config = '', ...bean: Parameters<typeof bill>) =>
  streamProject(`${BOUND}\n${config}`, [bill(...bean)]);

const QUARKUS_IMPORTS = [
  ...USUAL,
  'io.smallrye.mutiny.*',
  'io.smallrye.reactive.messaging.annotations.Blocking',
  'jakarta.enterprise.context.ApplicationScoped',
  'jakarta.enterprise.inject.Produces',
  'jakarta.inject.*',
  'java.sql.Connection',
  'org.apache.kafka.clients.producer.*',
  'org.eclipse.microprofile.config.inject.ConfigProperty',
  'org.eclipse.microprofile.reactive.messaging.*',
  'org.eclipse.microprofile.rest.client.inject.RegisterRestClient',
];

export const CHANNEL = 'mp.messaging.incoming.orders';
export const CONNECTED = `${CHANNEL}.connector=smallrye-kafka\n${CHANNEL}.group.id=billing`;

export const quarkusProject = (
  config: string,
  codes: string[],
  { version = '3.20.0', connectors = ['kafka'] } = {},
): Files => ({
  'pom.xml': `<project><artifactId>app</artifactId>
  <properties><quarkus.platform.version>${version}</quarkus.platform.version></properties>
  ${dependencies(connectors.map((name) => `quarkus-messaging-${name}`))}</project>`,
  ...resource(config),
  ...Object.assign({}, ...codes.map((code) => javaFile(code, QUARKUS_IMPORTS))),
});

/** A method on the channel `orders`, with this body and `order` in scope. `mark` goes on the line of `@Incoming`. */
export const incoming = (body = '', { takes = 'String', gives = 'void', mark = '', above = '' } = {}) =>
  `@ApplicationScoped class Billing {
  @Inject Connection db;
  final ExecutorService pool = Executors.newFixedThreadPool(4);
  ${above}
  @Incoming("orders") ${mark && `//! ${mark}`}
  ${gives} bill(${takes} order) throws Exception {
    ${body}
  }
}`;

export const quarkus = (config = '', ...method: Parameters<typeof incoming>) =>
  quarkusProject(`${CONNECTED}\n${config}`, [incoming(...method)]);

/** Marks for .properties files, which have no trailing comments: the lines that findings of a rule stand on. */
export const linesOf = (findings: { site }[]): string[] =>
  findings.map(({ site: { source, start } }) => {
    const line = source.lineAt(start);
    return source.text.slice(line.start, line.end).trim();
  });
