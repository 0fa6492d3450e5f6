import type { Annotation, FunctionDecl, TypeDecl, Unit } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { annotationNames, resolveType, typeScope } from '../../program/objects/types';
import { stringOf } from '../../program/values';
import { typesOf } from '../../program/walk';
import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import { annotated, element } from './annotations';
import { JVM_EXTENSIONS } from '../../workspace/stacks';

/** Where `@KafkaListener` stands: by itself, repeated, or inside an annotation of the project's. */

const LISTENER = 'org.springframework.kafka.annotation.KafkaListener';

export interface Declaration {
  type: TypeDecl;
  on: FunctionDecl | TypeDecl;
  /** What is written on the method or class. */
  written: Annotation;
  /** The `@KafkaListener` that it is, or is composed of. */
  listener: Annotation;
  /** For each element of `listener` that `written` can set, its name there. */
  aliases: Map<string, string>;
}

/** The annotations inside `@KafkaListeners`, which the common form keeps as objects. */
function repeated(container: Annotation): Annotation[] {
  const value = container.elements.get('value');
  return (value?.kind === 'list' ? value.items : [value]).flatMap((item) => {
    if (item?.kind !== 'object') return [];
    const elements = new Map(
      item.entries.map(({ key, value: expr }) => [key?.kind === 'literal' ? String(key.value) : '', expr]),
    );
    const nameSite = { ...item, end: item.start + textOf(item).indexOf('(') };
    return [{ source: item.source, start: item.start, end: item.end, name: 'KafkaListener', nameSite, elements }];
  });
}

function listenersOn(run: Run, { annotations }: FunctionDecl | TypeDecl): Annotation[] {
  const isSprings = (annotation: Annotation, name: string): boolean =>
    simpleName(annotation.name) === simpleName(name) && annotationNames(run, annotation).includes(name);
  return annotations.flatMap((annotation) => {
    if (isSprings(annotation, `${LISTENER}s`)) return repeated(annotation);
    return isSprings(annotation, LISTENER) ? [annotation] : [];
  });
}

function aliasesOf(run: Run, composed: TypeDecl): Map<string, string> {
  return new Map(
    composed.methods.map((fn) => {
      const target = stringOf(element(run, annotated(fn, 'AliasFor'), 'attribute', 'value'));
      return [target ?? fn.name, fn.name];
    }),
  );
}

function usesOf(run: Run, composed: TypeDecl, listener: Annotation): Declaration[] {
  const { program, modules } = run.application;
  const aliases = aliasesOf(run, composed);
  const isUse = (type: TypeDecl, { name }: Annotation): boolean => {
    if (simpleName(name) !== composed.name) return false;
    const declared = resolveType({ ref: { name, args: [] }, scope: typeScope(run, type) });
    return declared.kind === 'type' && declared.type === composed;
  };
  return program.workspace
    .mentioning(`@${composed.name}`, { extensions: JVM_EXTENSIONS, modules })
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap(typesOf)
    .filter((type) => type.kind !== 'annotation')
    .flatMap((type) =>
      [type, ...type.methods].flatMap((on) =>
        on.annotations.filter((each) => isUse(type, each)).map((written) => ({ type, on, written, listener, aliases })),
      ),
    );
}

/** The listeners that a file declares. Those of a composed annotation count as its file's, wherever they are. */
export function declarationsIn(run: Run, unit: Unit): Declaration[] {
  return typesOf(unit).flatMap((type) =>
    [type, ...type.methods].flatMap((on) =>
      listenersOn(run, on).flatMap((listener) =>
        type.kind === 'annotation'
          ? usesOf(run, type, listener)
          : { type, on, written: listener, listener, aliases: new Map<string, string>() },
      ),
    ),
  );
}
