import { type Edit, replace } from '../../text/edit';
import { type Site, textOf } from '../../text/source';
import { atLeast } from '../../workspace/versions';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { SettingFault } from '../facts/setting-facts';
import { textsWith } from '../mentions';
import { remedyOf } from '../remedy';
import { libraryVersion } from './factories';
import type { Listening } from './listening';

/** From Boot 4, Kafka's auto-configuration is a module of its own, which `spring-kafka` does not bring. */

const STARTER = 'spring-boot-starter-kafka';

const WITHOUT_MODULE = /^(spring-kafka|kafka[-_][\w.-]+)$/;

/** Another's starter, or any other library for Kafka, may depend on the module. */
const mayBringModule = (library: string): boolean =>
  /kafka|classic|^(?!spring-boot-).*starter/.test(library) && !WITHOUT_MODULE.test(library);

function useStarter(dependency: Site): Edit[] | undefined {
  const text = textOf(dependency);
  // A version of its own is spring-kafka's, not the starter's.
  if (!text.includes('org.springframework.kafka') || /version|spring-kafka:/.test(text)) return undefined;
  return Object.entries({ 'org.springframework.kafka': 'org.springframework.boot', 'spring-kafka': STARTER }).map(
    ([from, to]) => {
      const start = dependency.start + text.indexOf(from);
      return replace({ source: dependency.source, start, end: start + from.length }, to);
    },
  );
}

export function missingBootModule({ run, container }: Listening): SettingFault[] {
  const boot = libraryVersion(run, 'spring-boot');
  const [module] = run.application.modules;
  if (!module || !container.byBoot || boot === undefined || !atLeast(boot, '4.0')) return [];
  const { workspace } = run.program;
  const site = workspace.modules.library(module, 'spring-kafka')?.site;
  if (!site || workspace.modules.libraries(module).some(mayBringModule)) return [];
  const inCode = (word: string): boolean => textsWith(run, word, JVM_EXTENSIONS).length > 0;
  // Gradle's scripts and plugins can add it in ways that are not read.
  const inScripts = workspace.mentioning(STARTER, { extensions: ['.gradle', '.kts', '.toml'] }).length > 0;
  if (inScripts || !inCode('@SpringBootApplication') || inCode('EnableKafka')) return [];
  return [
    {
      site,
      cause: `Spring Boot ${boot} does not set up Kafka for spring-kafka alone`,
      effect: 'the application starts, but no @KafkaListener reads anything',
      advice: `Depend on ${STARTER}.`,
      remedies: () => remedyOf(`Change to ${STARTER}`, useStarter(site)),
    },
  ];
}
