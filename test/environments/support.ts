import { Service } from '../../server/src/service/service';
import { applyEdits } from '../../server/src/text/edit';
import { type Files, ROOT } from '../support/check';
import { grammarFolder } from '../support/grammars';
import { MemoryHost } from '../support/memory-host';

export const pom = (name: string) =>
  `<project><parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId><version>3.5.0</version></parent><artifactId>${name}</artifactId></project>`;

export const listener = (group: string) => `package app;
import org.springframework.kafka.annotation.KafkaListener;
@org.springframework.stereotype.Component
public class Listener {
  // pollwise: p99=1s
  @KafkaListener(topics = "${group}", groupId = "${group}")
  public void on(String value) { System.out.println(value); }
}`;

export const PROPERTIES = 'src/main/resources/application.properties';

/** A Spring service whose own batch of 20 fits. */
export const service = (name = 'orders', folder = ''): Files => ({
  [`${folder}pom.xml`]: pom(name),
  [`${folder}src/main/java/app/Listener.java`]: listener(name),
  [folder + PROPERTIES]: 'spring.kafka.consumer.max-poll-records=${BATCH:20}\n',
});

export const indented = (text: string, spaces: number) => text.replace(/^(?=.)/gm, ' '.repeat(spaces));

export const deployment = (container = '', pod = '', name = 'orders') => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  template:
    spec:
${indented(pod, 6)}
      containers:
        - name: ${name}
          image: registry.example.com:5000/shop/${name}:1.4
${indented(container, 10)}
`;

export const env = (variables: Record<string, string>) =>
  `env:\n${Object.entries(variables)
    .map(([name, value]) => `  - name: ${name}\n    value: '${value}'`)
    .join('\n')}`;

export const configMap = (data: string, name = 'settings') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${indented(data, 2)}\n---\n`;

/** These files as the environment prod. */
export const prod = (files: Files): Files => ({
  ...files,
  'pollwise.yaml': `environments:\n  prod: [${Object.keys(files).join(', ')}]\n`,
});

export function openIn(files: Files, environment?: string, profiles?: string[]) {
  const absolute = (path: string) => (path.startsWith('../') ? path.slice(2) : `${ROOT}/${path}`);
  const host = new MemoryHost(new Map(Object.entries(files).map(([path, text]) => [absolute(path), text])));
  return { host, service: new Service({ root: ROOT, host, grammarFolder, environment, profiles }) };
}

export const reportIn = (files: Files, environment?: string) => openIn(files, environment).service.report();

/** Each consumer's batch in prod. */
export async function batchIn(files: Files, environment = 'prod') {
  return (await reportIn(files, environment)).consumers.map(({ batchSize }) => batchSize).join();
}

export async function budgetFindings(files: Files, environment?: string) {
  return (await reportIn(files, environment)).findings.filter(({ rule }) => rule === 'poll-budget');
}

/** The files that the best fix of the budget rewrites. */
export async function mended(files: Files, environment?: string): Promise<Files> {
  const [finding] = await budgetFindings(files, environment);
  const texts = applyEdits(finding.fixes()[0].edits);
  return Object.fromEntries(
    [...texts].map(([path, text]) => [path.replace(`${ROOT}/`, '').replace(/^\//, '../'), text]),
  );
}
