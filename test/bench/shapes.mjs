// One service that grows in a single direction.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const listener = (index) => `import org.springframework.kafka.annotation.KafkaListener;

@Component
public class Listener${index} {
  private final Step0 next = new Step0();

  @KafkaListener(topics = "topic-${index}", groupId = "group-${index}")
  public void on(String event) throws Exception {
    next.apply(event);
  }
}`;

/** Each calls the next twice, so that a tool that shared no work would take for ever. */
const step = (index, isLast) => `@Component
public class Step${index} {
  ${isLast ? '' : `@org.springframework.beans.factory.annotation.Autowired private Step${index + 1} next;`}

  public void apply(String event) throws Exception {
    ${isLast ? 'Thread.sleep(2000);' : 'if (event.isEmpty()) next.apply(event);\n    else next.apply(event);'}
  }
}`;

/** Listeners that each reach a sleep through `depth` classes, beside `others` that nothing reaches. */
export function generateService(folder, { consumers = 1, depth = 3, others = 0 }) {
  const times = (count, write) => Array.from({ length: count }, (_, index) => write(index));
  const classes = [
    ...times(consumers, (index) => [`Listener${index}`, listener(index)]),
    ...times(depth, (index) => [`Step${index}`, step(index, index === depth - 1)]),
    ...times(others, (index) => [`Step${depth + index}`, step(depth + index, false)]),
  ];
  const sources = path.join(folder, 'src/main/java/app');
  mkdirSync(sources, { recursive: true });
  for (const [name, body] of classes)
    writeFileSync(
      path.join(sources, `${name}.java`),
      `package app;\n\nimport org.springframework.stereotype.Component;\n${body}\n`,
    );
  return folder;
}
