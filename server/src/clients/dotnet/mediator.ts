import type { FunctionDecl } from '../../program/form';
import { callValue } from '../../program/interpreter/calls';
import type { Run } from '../../program/interpreter/run';
import { sharedInstance } from '../../program/objects/instances';
import { type Known, type LibraryCall, unknown, type Value } from '../../program/values';
import { functionsOf } from '../../program/walk';
import { SOURCES } from '../../workspace/stacks';

/** MediatR, which finds a message's handlers by its class. */

const MEDIATORS = /^(MediatR|Mediator)\.(I?Mediator|ISender|IPublisher)$/;
const MAX_HANDLERS = 12;
const [NOTIFICATIONS, INTERCEPTS] = ['any notification', 'intercepts'];

/** A step of the pipeline that may skip a handler, run it again or take its failure. */
const mayIntercept = (text: string): boolean =>
  /IRequestExceptionHandler</.test(text) ||
  (/:\s*(IPipelineBehavior|INotificationHandler<\s*T)/.test(text) && /idempot|dedup|duplicate|inbox/i.test(text));

const keysIn = (text: string): string[] => [
  ...(text.includes(' Handle(')
    ? Array.from(text.matchAll(/ Handle\(\s*([\w.]+)(?![\w.])[^,()]*,\s*CancellationToken/g), ([, type = '']) =>
        type.replace(/.*\./, ''),
      )
    : []),
  ...(/[:,]\s*INotificationHandler</.test(text) ? [NOTIFICATIONS] : []),
  ...(mayIntercept(text) ? [INTERCEPTS] : []),
];

function handlersOf({ application: { program, modules } }: Run, key: string): FunctionDecl[] {
  const filesWith = program.workspace.index({ extensions: SOURCES.csharp.extensions, modules }, keysIn);
  if (filesWith(INTERCEPTS).length > 0 || filesWith(key).length > MAX_HANDLERS) return [];
  return filesWith(key)
    .flatMap((path) => program.unit(path) ?? [])
    .flatMap(functionsOf)
    .filter(({ name, owner, params: [message], body }) => {
      const takes =
        key === NOTIFICATIONS
          ? owner?.supertypes.some(
              ({ name, args }) =>
                name === 'INotificationHandler' && args[0] !== undefined && args[0].name === message?.type?.name,
            )
          : message?.type?.name === key;
      return name === 'Handle' && body && takes && owner?.supertypes.some(({ name }) => name.includes('Handler'));
    });
}

const classOf = (message: Known): string | undefined =>
  message.kind === 'instance'
    ? message.type.name
    : (message.kind === 'unknown' ? message.type : message.kind === 'library' ? message.declared : undefined)?.ref.name;

/** Runs the handlers of a message. A notification whose class is not known goes to those of any one class. */
export function mediate(call: LibraryCall): Value | undefined {
  const {
    name,
    receiver,
    scope,
    args: [message],
  } = call;
  const { run } = scope;
  if (!message || !run.steps || (name !== 'Send' && name !== 'Publish')) return undefined;
  if (!receiver.routes.some(({ type, path }) => path.length === 0 && MEDIATORS.test(type))) return undefined;
  const className = classOf(message);
  const own = className === undefined ? [] : handlersOf(run, className);
  const isOpen = own.length === 0 && name === 'Publish' && message.kind !== 'instance';
  const handlers = isOpen ? handlersOf(run, NOTIFICATIONS) : own;
  const given = message.kind === 'library' ? unknown(message.marks) : message;
  // Each is taken as one arm, so the times of several handlers of one notification are not added up.
  const options = handlers.map((fn): Value => ({
    kind: 'function',
    fn,
    self: fn.owner && sharedInstance(run, fn.owner),
  }));
  return options.length === 0 ? undefined : callValue({ kind: 'choice', options }, [given, unknown()], call);
}
