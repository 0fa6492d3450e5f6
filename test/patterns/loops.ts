import { pom } from '../support/projects';

/** Plain consumers, as people write them before a refactoring. */

export const SETTINGS = `Properties settings = new Properties();
        settings.put("group.id", "g");`;

export const MANUAL = `${SETTINGS}
        settings.put("enable.auto.commit", "false");`;

export const FOR_EACH = `for (ConsumerRecord<String, String> record : records) {
                handle(record);
            }`;

export const loopWith = (rest = `${FOR_EACH}\n            consumer.commitSync();`, test = 'true') => `while (${test}) {
            ConsumerRecords<String, String> records = consumer.poll(Duration.ofMillis(100));
            ${rest}
        }`;

export const CREATE = 'KafkaConsumer<String, String> consumer = new KafkaConsumer<>(settings);';
export const SUBSCRIBE = 'consumer.subscribe(List.of("t"));';

export const FILE = 'src/main/java/app/Orders.java';

export const plainLoop = ({
  settings = MANUAL,
  create = CREATE,
  subscribe = SUBSCRIBE,
  loop = loopWith(),
  head = 'void run() throws Exception',
  members = '',
  handle = 'System.out.println(record.value());',
} = {}) => ({
  'pom.xml': pom(),
  [FILE]: `package app;

import java.time.Duration;
import java.util.*;
import org.apache.kafka.clients.consumer.*;

class Orders {
    ${head} {
        ${[settings, create, subscribe, loop].filter(Boolean).join('\n        ')}
    }

    void handle(ConsumerRecord<String, String> record) {
        ${handle}
    }${members && `\n\n    ${members}`}
}
`,
});

/** Work that takes time and may fail, but has a timeout and is safe to repeat. */
export const remoteCall = (
  value: string,
) => `var request = java.net.http.HttpRequest.newBuilder(java.net.URI.create("http://ledger/" + ${value}));
        try {
            java.net.http.HttpClient.newHttpClient().send(
                    request.timeout(java.time.Duration.ofSeconds(2)).build(), java.net.http.HttpResponse.BodyHandlers.discarding());
        } catch (java.io.IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }`;
