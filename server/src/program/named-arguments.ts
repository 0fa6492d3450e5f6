import { type Edit, insert, replace } from '../text/edit';
import type { CallExpr, ObjectEntry } from './form';
import type { CodeWriter } from './language';

/** A call's named arguments as they are written. */

const namedIn = ({ args }: CallExpr): ObjectEntry[] =>
  args.flatMap((arg) => (arg.kind === 'object' && arg.named ? arg.entries : []));

export const namedArgument = (call: CallExpr, name: string): ObjectEntry | undefined =>
  namedIn(call).find(({ key }) => key?.kind === 'literal' && key.value === name);

/** Writes over a named argument, or adds it: before any that are spread, as is usual. */
export function setNamedArgument(writer: CodeWriter, call: CallExpr, name: string, value: string): Edit[] | undefined {
  const [old, text] = [namedArgument(call, name), writer.namedArgument?.(name, value)];
  if (old) return [replace(old.value, value)];
  if (text === undefined) return undefined;
  const spread = namedIn(call).find(({ key }) => !key);
  return [spread ? insert(call.source, spread.start, `${text}, `) : writer.addArguments(call, [text])];
}
