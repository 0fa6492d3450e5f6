import { scopeAt } from '../../program/interpreter/modules';
import { isStatement, nameOf, nodesAround } from '../../program/walk';
import { type Edit, insert, replace } from '../../text/edit';
import { textOf } from '../../text/source';
import type { Remedy } from '../consumer';
import type { Chosen } from '../jvm-deserializers';
import { springSince } from './factories';
import type { Listening } from './listening';
import { putLike } from '../settings';

const NAME = 'ErrorHandlingDeserializer';
const WRAPPER = `org.springframework.kafka.support.serializer.${NAME}`;

function inConfig({ container }: Listening, { part, value }: Chosen): Edit[] | undefined {
  if (value.kind !== 'constant' || !value.bare || value.derived || value.assumed) return undefined;
  const added = container.properties.configure?.(
    `spring.deserializer.${part}.delegate.class`,
    String(value.value).trim(),
  );
  return added && [replace(value.site, WRAPPER), ...added];
}

function inCode({ run }: Listening, { part, as, expr }: Chosen): Edit[] | undefined {
  if (!expr) return undefined;
  const {
    unit,
    language: { writer },
  } = scopeAt(run, expr);
  const { source } = expr;
  const imports = writer.addImports(unit, [WRAPPER]);
  if (!imports) return undefined;
  if (as === 'object') return [...imports, insert(source, expr.start, `new ${NAME}<>(`), insert(source, expr.end, ')')];
  const delegate = [`${NAME}.${part.toUpperCase()}_DESERIALIZER_CLASS`, textOf(expr)];
  // `mapOf(key to value)`
  const [map, pair] = nodesAround(unit, expr)
    .filter((node) => node.start < expr.start)
    .slice(-2);
  if (
    map?.kind === 'call' &&
    /[mM]apOf$/.test(nameOf(map.callee) ?? '') &&
    pair?.kind === 'call' &&
    pair.args[1] === expr
  )
    return [...imports, replace(expr, `${NAME}.class`), writer.addArguments(map, [delegate.join(' to ')])];
  const statement = nodesAround(unit, expr).findLast(isStatement);
  const put = statement?.kind === 'evaluate' && statement.value.kind === 'call' ? statement.value : undefined;
  if (!statement || put?.args[1] !== expr || nameOf(put.callee) !== 'put') return undefined;
  const after = writer.statementAfter(statement, putLike(put, delegate));
  return after.site.start < statement.end ? undefined : [...imports, replace(expr, `${NAME}.class`), after];
}

export function wrapDeserializer(listening: Listening, chosen: Chosen): Remedy[] {
  const { run, container, hasRetryTopics } = listening;
  if (!springSince(run, { kafka: '2.5', boot: '2.3' })) return [];
  const edits = inConfig(listening, chosen) ?? inCode(listening, chosen);
  const then =
    container.errorHandler === 'default' && !hasRetryTopics ? 'is logged and skipped' : 'goes to the error handler';
  return edits
    ? [{ title: `Wrap ${chosen.name} in an ${NAME} (a bad record then ${then})`, keepsBehaviour: false, edits }]
    : [];
}
