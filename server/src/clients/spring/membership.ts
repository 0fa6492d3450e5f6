import type { Annotation, TypeDecl } from '../../program/form';
import { scopeAt } from '../../program/interpreter/modules';
import { stringOf } from '../../program/values';
import { type Edit, replace } from '../../text/edit';
import { simpleName } from '../../text/names';
import { contains, textOf } from '../../text/source';
import type { Membership } from '../facts/flow-facts';
import { instanceIdIn, serversFrom } from '../membership';
import { element } from './annotations';
import type { Listening } from './listening';

/** The annotations that decide whether a class has a bean, as they are written. */
export const conditionOf = ({ annotations }: Pick<TypeDecl, 'annotations'>): string | undefined =>
  annotations
    .filter(({ name }) => /^(Profile|Conditional\w*)$/.test(simpleName(name)))
    .map((annotation) => textOf(annotation).replace(/\s/g, ''))
    .join(' ') || undefined;

/** The annotation that declares a listener, unless a container is given it in code. */
export const declarationOf = ({ handlers, site }: Listening): Annotation | undefined =>
  handlers
    .flatMap(({ fn }) => [...fn.annotations, ...(fn.owner?.annotations ?? [])])
    .find((annotation) => contains(annotation, site) && simpleName(annotation.name) === 'KafkaListener');

function regroup({ run }: Listening, declaration: Annotation, id: string): Edit[] | undefined {
  const { writer } = scopeAt(run, declaration).language;
  const [given, text] = [declaration.elements.get('groupId'), writer.string(declaration.source, id)];
  const edit = given ? replace(given, text) : writer.addToAnnotation(declaration, 'groupId', text);
  return edit && [edit];
}

export function membershipOf(listening: Listening): Membership {
  const { run, environment, container, handlers, assigned } = listening;
  const declaration = declarationOf(listening);
  const self = handlers[0]?.self;
  const bean = self?.kind === 'instance' ? self.type : undefined;
  const startsItself =
    element(run, declaration, 'autoStartup') ?? environment.get('spring.kafka.listener.auto-startup');
  const isBean = bean !== undefined && run.application.framework?.manages(run, bean) === true;
  return {
    joins: assigned ? 'assigns' : 'subscribes',
    showsAllTopics: false,
    // Boot resolves a placeholder once, even a random one.
    instanceId: instanceIdIn(container.properties, ({ source }) => !run.program.languageOf(source.path)),
    serversFrom: serversFrom(run, container.properties),
    condition: bean && conditionOf(bean),
    onDemand: !isBean || (startsItself !== undefined && stringOf(startsItself)?.trim() !== 'true'),
    programs: () => [],
    regroup: (id) => declaration && regroup(listening, declaration, id),
  };
}
