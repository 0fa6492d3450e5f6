import type { TypeDecl } from '../../program/form';
import type { Run } from '../../program/interpreter/run';
import { simpleName } from '../../text/names';
import { perNode } from '../../text/once';
import { JVM_EXTENSIONS } from '../../workspace/stacks';
import { annotated } from './annotations';
import { STEREOTYPES } from './beans';

const HANDLERS = ['DefaultErrorHandler', 'CommonErrorHandler'];

/** The classes that are error handlers and beans in their own right, with no `@Bean` method. */
export const handlerComponents = perNode((run: Run): TypeDecl[] => {
  const { program, modules } = run.application;
  return [
    ...new Set(HANDLERS.flatMap((name) => program.workspace.mentioning(name, { extensions: JVM_EXTENSIONS, modules }))),
  ]
    .flatMap((path) => program.unit(path)?.types ?? [])
    .filter(
      (type) =>
        annotated(type, ...STEREOTYPES) && type.supertypes.some(({ name }) => HANDLERS.includes(simpleName(name))),
    );
});
