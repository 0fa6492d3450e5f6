import type { Unit } from '../../program/form';
import { type Application, Run } from '../../program/interpreter/run';
import { annotationNames } from '../../program/objects/types';
import { stringOf } from '../../program/values';
import { typesOf } from '../../program/walk';
import { simpleName } from '../../text/names';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import type { Client, Consumer } from '../consumer';
import { element } from '../spring/annotations';
import { onPlatform, type Platform } from '../spring/profiles';
import { isOnKafka } from './channel';
import { consumerOf } from './consumer';
import { quarkusIn } from './files';
import { CdiFramework } from './framework';

const MESSAGING = 'org.eclipse.microprofile.reactive.messaging';

const QUARKUS: Platform<CdiFramework> = { in: quarkusIn, frameworkOf: (environment) => new CdiFramework(environment) };

function subscribersIn(unit: Unit, application: Application & { framework: CdiFramework }): Consumer[] {
  const { program, modules, framework } = application;
  const { environment } = framework;
  const run = new Run(application);
  const libraries = modules[0] ? program.workspace.modules.libraries(modules[0]) : [];
  return typesOf(unit)
    .flatMap(({ methods }) => methods)
    .flatMap((fn) =>
      fn.annotations.flatMap((annotation) => {
        const isIncoming =
          simpleName(annotation.name) === 'Incoming' &&
          annotationNames(run, annotation).includes(`${MESSAGING}.Incoming`);
        const name = isIncoming ? stringOf(element(run, annotation, 'value')) : undefined;
        if (name === undefined || !isOnKafka(run, environment, name, libraries)) return [];
        const site = { source: annotation.source, start: annotation.start, end: annotation.nameSite.end };
        return consumerOf({ run: new Run(application), environment, name, fn, site }, libraries);
      }),
    );
}

export const quarkusClient: Client = {
  extensions: JVM_EXTENSIONS,
  mayHold: (text) => text.includes(MESSAGING) && /@[\w.]*Incoming\b/.test(text),
  find: (unit, project) => onPlatform(QUARKUS, unit, project, (application) => subscribersIn(unit, application)),
};
