import { simpleName } from '../../text/names';
import { textOf } from '../../text/source';
import type { Annotation, Field, TypeDecl } from '../form';
import { perRun } from '../interpreter/run';
import { annotationValues } from '../objects/proxies';
import { ancestryOf } from '../objects/types';
import { stringOf } from '../values';

/** What a mapped class says of its table. */
export interface Entity {
  type: TypeDecl;
  /** The names that its table may have, the likeliest first. */
  tables: string[];
  /** Each field's name, and its column's where that is another. */
  fields: { field: Field; names: string[] }[];
  ids: string[];
  /** Its id may be declared, and set, by a library's class that it extends. */
  hidesId: boolean;
  /** Its unique keys. One whose columns could not be read is empty. */
  keys: string[][];
}

const ID = /^(Id|EmbeddedId|TableId|MongoId|BsonId|PrimaryKey(Column)?|Primary(Generated)?Column|MapsId)$/;
const UNIQUE =
  /unique\s*[=:]\s*[Tt]rue|^unique_together$|^@?(\w+\.)*(NaturalId|OneToOne(Field)?|Unique|UniqueConstraint)\b/;

/** The keys in an annotation, or in those nested in it, such as `@Table(uniqueConstraints = @UniqueConstraint(…))`. */
const keysIn = (annotation: Annotation): string[][] =>
  textOf(annotation)
    .split('@')
    .filter((part) => UNIQUE.test(part))
    .map((part) => part.replace(/\bname\s*[=:]\s*(["']).*?\1/, '').match(/(["']).*?\1/g) ?? [])
    .map((strings) => strings.flatMap((string) => string.match(/\w+/g) ?? []));

export const entityOf = perRun((run, type: TypeDecl): Entity => {
  const namesBy = ({ annotations }: Field | TypeDecl, kinds: RegExp): string[] =>
    annotations
      .filter(({ name }) => kinds.test(name))
      .map((annotation) => annotationValues(run, annotation))
      .flatMap((values) =>
        ['name', 'value', 'collection', 'tableName'].flatMap((element) => stringOf(values.get(element)) ?? []),
      );
  const { types, libraries } = ancestryOf(run, type);
  const fields = types.flatMap((each) => each.fields).filter((field) => !field.static);
  const annotated = (test: (annotation: Annotation) => boolean): string[] =>
    fields.filter((field) => field.annotations.some(test)).map((field) => field.name);
  const ids = annotated(({ name }) => ID.test(simpleName(name)));
  return {
    type,
    tables: [...namesBy(type, /(Table|TableName|Document)$/), ...namesBy(type, /Entity$/), type.name],
    fields: fields.map((field) => ({ field, names: [field.name, ...namesBy(field, /(Column|Field)$/)] })),
    ids: ids.length > 0 ? ids : ['id', '_id'],
    hidesId:
      ids.length === 0 && libraries.some(({ use }) => !/(Serializable|Panache(Mongo)?Entity)$/.test(use.ref.name)),
    keys: [
      ...annotated((annotation) => UNIQUE.test(textOf(annotation))).map((name) => [name]),
      ...types.flatMap((each) => each.annotations).flatMap(keysIn),
    ],
  };
});
