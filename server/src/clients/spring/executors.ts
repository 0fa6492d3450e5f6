import type { Annotation, FunctionDecl, Variable } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { callLibrary } from '../../program/libraries/library';
import { type CallSite, library, stringOf, type Value } from '../../program/values';
import { functionsOf } from '../../program/walk';
import { simpleName } from '../../text/names';
import { annotated, element } from './annotations';
import { beanNamed, beansOfType, isActive, valueOfBean } from './beans';
import type { Environment } from './environment';
import { JVM_EXTENSIONS } from '../../workspace/stacks';

/** Which executor runs an `@Async` method, or is injected under a type that no bean is declared as. */

const TASK_EXECUTORS = ['Executor', 'TaskExecutor', 'AsyncTaskExecutor', 'ThreadPoolTaskExecutor'];
const BEAN_TYPES = [
  ...TASK_EXECUTORS,
  ...['SimpleAsyncTaskExecutor', 'ExecutorService', 'ScheduledExecutorService', 'ThreadPoolExecutor'],
  ...['ThreadPoolTaskScheduler', 'TaskScheduler'],
];
const POOLED = 'org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor';
const VIRTUAL = 'org.springframework.core.task.SimpleAsyncTaskExecutor';

const filesWith = ({ program, application: { modules } }: Run, word: string): readonly string[] =>
  program.workspace.mentioning(word, { extensions: JVM_EXTENSIONS, modules });

/** The executor that Boot makes, unless something limits it. */
function bootExecutor(environment: Environment, at: CallSite): Value | undefined {
  const { run } = at.scope;
  const isVirtual = stringOf(environment.get('spring.threads.virtual.enabled'))?.trim() === 'true';
  const limit = environment.get(
    `spring.task.execution.${isVirtual ? 'simple.concurrency-limit' : 'pool.queue-capacity'}`,
  );
  const isUnseen = filesWith(run, 'TaskExecutorCustomizer').length > 0;
  return (limit ?? environment.remote) || isUnseen
    ? undefined
    : callLibrary(library(isVirtual ? VIRTUAL : POOLED), 'new', [], at);
}

const configurersIn = (run: Run): FunctionDecl[] =>
  filesWith(run, 'getAsyncExecutor')
    .flatMap((path) => run.program.unit(path) ?? [])
    .flatMap(functionsOf)
    .filter(({ name }) => name === 'getAsyncExecutor');

export function executorFor(wanted: Variable | Annotation, environment: Environment, at: CallSite): Value | undefined {
  const { run } = at.scope;
  const isAsync = 'elements' in wanted;
  const applies = isAsync
    ? filesWith(run, '@EnableAsync').length > 0
    : TASK_EXECUTORS.includes(simpleName(wanted.type?.name ?? ''));
  if (!applies) return undefined;
  const qualifier = element(run, isAsync ? wanted : annotated(wanted, 'Qualifier', 'Resource'), 'value', 'name');
  const named = (name: string | undefined): FunctionDecl | undefined =>
    name === undefined ? undefined : beanNamed(run, environment, name, ...BEAN_TYPES);
  const beans = beansOfType(run, ...BEAN_TYPES).filter((bean) => isActive(run, environment, bean));
  const primary = beans.length === 1 ? beans[0] : beans.find((bean) => annotated(bean, 'Primary'));
  const bean = qualifier
    ? named(stringOf(qualifier))
    : isAsync
      ? (configurersIn(run)[0] ?? primary ?? named('taskExecutor'))
      : (primary ?? named(wanted.name));
  if (bean) return annotated(bean, 'ConfigurationProperties') ? undefined : valueOfBean(run, bean);
  const asksForBoots = !qualifier || stringOf(qualifier) === 'applicationTaskExecutor';
  return beans.length === 0 && asksForBoots ? bootExecutor(environment, { ...at, site: wanted }) : undefined;
}
