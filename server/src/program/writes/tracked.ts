import { contains, textOf } from '../../text/source';
import type { CallExpr, Stmt } from '../form';
import { evaluate } from '../interpreter/expressions';
import { marksOf } from '../marks';
import { ancestryOf } from '../objects/types';
import { force, type LibraryCall } from '../values';
import { nodesAround, nodesIn } from '../walk';
import { calledName, isCall, receiverOf } from '../written';
import { CHANGES, changesElsewhere, rowAdded } from './changes';
import type { Row } from './rows';
import { stemOf } from './unique-keys';

/** What EF Core's `SaveChanges` inserts. */

/** Whether no way to `save` passes by a call. */
function alwaysPrecedes(call: CallExpr, { scope: { unit, frame }, site: save }: LibraryCall): boolean {
  const isInArm = (arm: Stmt[]): boolean => arm.some((stmt) => contains(stmt, call));
  return nodesAround(unit, call).every((node) => {
    if (!contains(frame.fn, node)) return true;
    if (node.kind === 'if')
      return (isInArm(node.then) ? node.then : node.otherwise).some((stmt) => contains(stmt, save));
    if (node.kind === 'try') return isInArm(node.body) && node.body.some((stmt) => contains(stmt, save));
    if (node.kind === 'switch')
      return node.cases.some(({ body }) => isInArm(body) && body.some((stmt) => contains(stmt, save)));
    return node === call || node.kind === 'evaluate' || node.kind === 'await' || contains(node, save);
  });
}

/** One for each change to the context since it was last saved; nothing where that is not surely a new object's `Add`. */
export function addedRows(save: LibraryCall): (Row | undefined)[] {
  const { scope, site } = save;
  const context = receiverOf(site);
  const prefix = context && `${textOf(context)}.`;
  const earlier = nodesIn(scope.frame.fn.body ?? [])
    .filter(isCall)
    .filter((call) => prefix && call.end <= site.start && textOf(call).replace(/\s+/g, '').startsWith(prefix));
  const since = Math.max(
    0,
    ...earlier.filter((call) => calledName(call).startsWith('SaveChanges')).map(({ end }) => end),
  );
  const own = earlier
    .filter((call) => CHANGES.test(calledName(call)) && (call.start >= since || !calledName(call).startsWith('Add')))
    .map((call) => {
      const [given] = call.args;
      if (!given || !/^Add(Async)?$/.test(calledName(call)) || !alwaysPrecedes(call, save)) return undefined;
      return scope.run.quietly(() => rowAdded(evaluate(scope, given), save));
    });
  return [...changesElsewhere(save), ...own];
}

/** Any key or unique index but one on `Id`, in a model, an attribute or a migration. */
const OTHER_KEY =
  /IsUnique|unique:\s*true|HasAlternateKey|\.HasOne\b[^;]*\.WithOne\b|\[PrimaryKey|ValueGeneratedNever|DatabaseGeneratedOption\.None|HasKey\((?!\s*(\w+\s*=>\s*\w+\.Id|"Id")\s*\))/;
/** A table of what was handled, to which code out of sight may add in the same transaction. */
const INBOX = /DbSet<\w*(Inbox|Processed|Consumed|Handled|Idempot|Dedup)|AddInboxStateEntity/;

const guardsIn = (text: string): string[] => (OTHER_KEY.test(text) || INBOX.test(text) ? ['guards'] : []);

/** Whether a row's key is generated or fresh, and the model has no other that could refuse it. */
export function isNewEachTime({ entity, columns, tables }: Row, { scope: { run, language } }: LibraryCall): boolean {
  if (!entity || !columns) return false;
  const fields = entity.fields.map(({ field }) => field);
  const marked = fields.filter((field) => /^(\s*\[[^\]]*\])*?\s*\[([^\]]*,\s*)?Key\b/.test(textOf(field)));
  const named = ['id', `${entity.type.name}id`.toLowerCase()].flatMap((id) =>
    fields.filter(({ name }) => name.toLowerCase() === id),
  );
  const key = marked[0] ?? named[0];
  const value = key && columns.get(key.name);
  const { fresh, lookup } = marksOf(value ? [force(value)] : []);
  if (value ? !fresh || lookup : !/^(int|long|Guid)$/.test(key?.type?.name ?? '')) return false;
  const { program, modules } = run.application;
  const names = [...tables, ...ancestryOf(run, entity.type).types.map(({ name }) => name)].map(stemOf);
  return !program.workspace
    .index(
      { extensions: language.extensions, modules },
      guardsIn,
    )('guards')
    .map((path) => program.workspace.source(path)?.text ?? '')
    .some((text) => INBOX.test(text) || names.some((name) => text.toLowerCase().includes(name.toLowerCase())));
}
