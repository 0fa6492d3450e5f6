import { describe, test } from 'vitest';
import { about, type Files } from '../support/check';
import { POST, worker } from '../support/csharp';

/** Each handler sleeps past the deadline, so the poll is reported only if that handler is reached. */
const { expectMarked } = about('poll-budget');
const SLEEP = 'await Task.Delay(400_000);';
const [REACHED, MAY_BE_REACHED] = ['poll-budget:error', 'poll-budget'];

const project = (body: string, types: string, mark?: string, members = ''): Files => ({
  'Worker.cs': `global using MediatR;\n${worker(`using var scope = scopes.CreateScope();\n${body}`, { mark, members: `IServiceScopeFactory scopes;\n${members}` })['Worker.cs']}`,
  'Handlers.cs': `namespace Shop;\n${types}`,
});

const handler = (kind: string, message: string, body = SLEEP) => `
public record ${message}(string Id);
public class ${message}Handler : ${kind}<${message}>
{
    public async Task Handle(${message} message, CancellationToken token) { ${body} }
}`;

describe('MediatR', () => {
  const send = (message: string, method = 'Send') =>
    `await scope.ServiceProvider.GetRequiredService<IMediator>().${method}(${message}, token);`;
  const both = handler('IRequestHandler', 'Pay') + handler('IRequestHandler', 'Ship', '');

  test.each([
    ['a new request', send('new Pay(result.Message.Value)')],
    ['a decoded request', send('JsonSerializer.Deserialize<Pay>(result.Message.Value)')],
  ])('leads %s to its handler', (_, body) => expectMarked(project(body, both, REACHED)));

  test("does not lead it to another's", () => expectMarked(project(send('new Ship(result.Message.Value)'), both)));

  test('leads a notification of an unknown class to handlers of notifications only', async () => {
    const body = send('JsonSerializer.Deserialize(result.Message.Value, Type.GetType(result.Message.Key))', 'Publish');
    await expectMarked(project(body, handler('INotificationHandler', 'Paid'), REACHED));
    await expectMarked(project(body, both + handler('INotificationHandler', 'Paid', '')));
  });

  test('is not followed past a pipeline that deduplicates', () =>
    expectMarked(project(send('new Pay("1")'), `${both}\nclass Idempotent<T, R> : IPipelineBehavior<T, R> { }`)));
});

const SLOW = `public interface IHandler { Task On(string value); }
public class Slow : IHandler { public async Task On(string value) { ${SLEEP} } }`;

test.each<[string, string, string, string?]>([
  [
    'GetServices',
    'foreach (var each in scope.ServiceProvider.GetServices<IHandler>()) await each.On(result.Message.Value);',
    '',
    MAY_BE_REACHED,
  ],
  [
    "a type parameter's constraint",
    'await Handle<Slow>(scope.ServiceProvider, result.Message.Value);',
    'Task Handle<THandler>(IServiceProvider all, string value) where THandler : class, IHandler =>\n all.GetRequiredService<THandler>().On(value);',
  ],
  [
    'a dictionary of methods',
    'var routes = new Dictionary<string, Func<string, Task>> { ["orders"] = Work };\nif (routes.TryGetValue(result.Topic, out var route)) await route(result.Message.Value);',
    `async Task Work(string value) { ${SLEEP} }`,
    MAY_BE_REACHED,
  ],
  [
    'reflection',
    'var slow = new Slow();\nawait (Task)slow.GetType().GetMethod("On").Invoke(slow, new object[] { result.Message.Value });',
    '',
  ],
])('a handler is reached through %s', (_, body, members, mark = REACHED) =>
  expectMarked(project(body, SLOW, mark, members)),
);

test('an event leads to its own subscribers', async () => {
  const events = 'public event Func<string, Task> Received;\npublic event Func<string, Task> Stopped;';
  const subscriber = (event: string) =>
    `class Ledger\n{\n    public Ledger(Worker worker) { worker.${event} += Book; }\n    async Task Book(string value) { ${SLEEP} }\n}`;
  const raise = 'await Received?.Invoke(result.Message.Value);';
  await expectMarked(project(raise, subscriber('Received'), REACHED, events));
  await expectMarked(project(raise, subscriber('Stopped'), undefined, events));
});

test.each([
  ['sends the record on', 'Reject(result);', ''],
  ['is not called for each failure', 'if (e is TimeoutException) throw;', ' //! swallowed-failure'],
])('a catch round one whose helper may throw, and %s', (_, reaction, mark) =>
  about('swallowed-failure').expectMarked(
    worker(
      `try\n{\n    try { ${POST} }\n    catch (Exception e) { ${reaction} }\n}\ncatch (Exception e)${mark}\n{\n    logger.LogError(e, "failed");\n}`,
      {
        members: `void Reject(ConsumeResult<string, string> result)\n{\n    if (result.Message.Key == "") throw new Exception();\n    producer.Produce("orders.dlq", result.Message);\n}`,
      },
    ),
  ),
);
