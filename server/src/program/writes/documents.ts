import type { RowModel } from '../../catalog/write-model';
import { extensionsIn } from '../../workspace/stacks';
import { marksOf } from '../marks';
import type { LibraryCall } from '../values';
import { callsBefore } from './arguments';

const KEYED = /(?<![\w-])_id\b|unique/i;

/** Whether a record is stored whole as a document, in a service that names no `_id` and no unique index anywhere. */
export function storesUnkeyedRecord({ idFields, builtUp }: RowModel, call: LibraryCall): boolean {
  const { language, run } = call.scope;
  if (!idFields || language.classScoped) return false;
  const maker = builtUp ? callsBefore(call).find(({ name }) => name === 'new') : call;
  const { record, lookup } = marksOf(maker?.args.slice(0, 1) ?? []);
  if (!record || lookup) return false;
  const { program, modules } = run.application;
  const among = { extensions: extensionsIn(language.ecosystem), modules };
  return !['_id', 'nique']
    .flatMap((word) => program.workspace.mentioning(word, among))
    .some((path) => KEYED.test(program.workspace.source(path)?.text ?? '_id'));
}
