import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Finding } from '../../server/src/service/report';
import type { Site, Source } from '../../server/src/text/source';
import { normalizePath } from '../../server/src/workspace/disk';

export const checkout = path.resolve(import.meta.dirname, '../..');
export const cli = path.join(checkout, 'dist/cli.js');

export type Files = Record<string, string | Buffer>;

/** A new folder that lasts as long as the test. */
export function folderWith(files: Files) {
  const folder = normalizePath(realpathSync.native(mkdtempSync(path.join(tmpdir(), 'pollwise-'))));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

export const pollwise = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [cli, ...args], { cwd, encoding: 'utf8', maxBuffer: Infinity });

export const checkJson = (cwd: string, ...args: string[]) =>
  JSON.parse(pollwise(cwd, 'check', '--format', 'json', ...args).stdout);

export const settingsFile = 'src/main/resources/application.yml';
export const listenerFile = 'src/main/java/app/Listener.java';

export const settings = (group: string, batch = 400) => `spring:
  kafka:
    consumer:
      group-id: ${group}
      max-poll-records: ${batch} # tuned
`;

export const listener = (p99: string, name = 'Listener') => `package app;

import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;

@Component
public class ${name} {
  // pollwise: p99=${p99}
  @KafkaListener(topics = "${name === 'Listener' ? 'events' : name}")
  public void on(String event) {}
}
`;

/** With 400 records in 300 s, a P99 of 1.85 s is an error, one of 500 ms a warning, and one of 10 ms is fine. */
export const service = (group: string, p99 = '1.85s'): Files => ({
  'pom.xml': `<project>
  <parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId><version>3.3.4</version></parent>
  <artifactId>${group}</artifactId>
  <dependencies><dependency><groupId>org.springframework.kafka</groupId><artifactId>spring-kafka</artifactId></dependency></dependencies>
</project>
`,
  [settingsFile]: settings(group),
  [listenerFile]: listener(p99),
});

export function siteOf(source: Source, text: string): Site {
  const start = source.text.indexOf(text);
  return { source, start, end: start + text.length };
}

export const findingAt = (site: Site, rest: Partial<Finding> = {}): Finding => ({
  rule: 'poll-budget',
  severity: 'error',
  message: 'Too slow.',
  site,
  consumers: [],
  related: [],
  alsoAt: [],
  fixes: () => [],
  ...rest,
});
