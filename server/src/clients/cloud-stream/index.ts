import { Run } from '../../program/interpreter/run';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { Client } from '../consumer';
import { inEachApplication } from '../spring/profiles';
import { consumerOf } from './consumer';
import { inputsIn, LAMBDA_CLASS } from './functions';

const FUNCTION_BEAN = /@Bean\b[^{;]{0,400}?(\b(Bi)?(Consumer|Function)\s*[<{]|:\s*(suspend\s*)?\([^{=]{1,200}\)\s*->)/;
const FUNCTION_CLASS = /\bclass \w+[^{;]{0,400}?(implements|:)\s[^{;]{0,200}?\b(Consumer|Function)\s*</;

export const cloudStreamClient: Client = {
  extensions: JVM_EXTENSIONS,
  mayHold: (text) =>
    text.includes('org.springframework') &&
    (text.includes('@StreamListener') ||
      (text.includes('fun invoke(') && LAMBDA_CLASS.test(text)) ||
      (text.includes('@Bean') && FUNCTION_BEAN.test(text)) ||
      (text.includes('java.util.function') && FUNCTION_CLASS.test(text))),
  find: (unit, project) =>
    inEachApplication(unit, project, (application) => {
      const [host] = application.modules;
      const { environment } = application.framework;
      const libraries = host ? project.program.workspace.modules.libraries(host) : [];
      if (
        !libraries.some((name) => /^spring-cloud-.*(stream|bus)/.test(name)) &&
        environment.under('spring.cloud.stream').size === 0
      )
        return [];
      return inputsIn(new Run(application), environment, unit).map((input) => {
        const isBound = !input.isUnbound && input.binding.isKafka(libraries);
        return consumerOf(new Run(application), input, isBound);
      });
      // What no profile binds to Kafka is no consumer.
    }).filter((variants) => variants.some(({ dormant }) => dormant !== 'profile')),
};
