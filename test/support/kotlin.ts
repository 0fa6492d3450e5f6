import type { Files } from './check';
import { pom } from './projects';

/** Small Kotlin projects around a snippet. `§` stands for a dollar sign. */

const USUAL_IMPORTS = [
  'java.time.Duration',
  'java.util.*',
  'java.util.concurrent.*',
  'org.apache.kafka.clients.consumer.*',
  'org.springframework.beans.factory.annotation.*',
  'org.springframework.context.annotation.*',
  'org.springframework.kafka.annotation.KafkaListener',
  'org.springframework.stereotype.*',
];

export function kotlinFile(name: string, code: string, imports: string[] = []): Files {
  const header = ['package app', '', ...[...USUAL_IMPORTS, ...imports].map((each) => `import ${each}`)];
  return { [`src/main/kotlin/${name}.kt`]: `${header.join('\n')}\n\n${code.trim().replaceAll('§', '$')}\n` };
}

/** A Boot service whose record listener of group `g` has this body, and `record` in scope. */
export const kotlinListener = (body: string, { given = '', top = '', more = '', imports = [] } = {}): Files => ({
  'pom.xml': pom(),
  ...kotlinFile(
    'Listener',
    `@Component
class Listener(${given}) {
    @KafkaListener(topics = ["t"], groupId = "g")
    fun on(record: ConsumerRecord<String, String>${more}) {
        ${body}
    }
}

${top}`,
    imports,
  ),
});

/** A loop of group `g` that has this body, with `consumer` and `records` in scope. */
export const kotlinLoop = (body: string, { settings = '', before = '', top = '', imports = [] } = {}): Files => ({
  'pom.xml': pom(),
  ...kotlinFile(
    'Main',
    `fun main() {
    val props = Properties().apply {
        put("bootstrap.servers", "kafka:9092")
        put("group.id", "g")
        put("key.deserializer", "org.apache.kafka.common.serialization.StringDeserializer")
        put("value.deserializer", "org.apache.kafka.common.serialization.StringDeserializer")
        ${settings}
    }
    val consumer = KafkaConsumer<String, String>(props)
    ${before}
    consumer.subscribe(listOf("t"))
    while (true) {
        val records = consumer.poll(Duration.ofSeconds(1))
        ${body}
    }
}

${top}`,
    imports,
  ),
});

export const MANUAL = 'put("enable.auto.commit", "false")';
