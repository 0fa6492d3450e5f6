import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from '../lsp/client';

test('a server that dies is started again, and the user is asked only if it keeps dying', async () => {
  const showErrorMessage = vi.fn();
  const kills: (() => void)[] = [];
  vi.doMock('vscode', () => ({
    EventEmitter: class {
      fire = vi.fn();
    },
    window: { showErrorMessage, createOutputChannel: () => ({ error: vi.fn(), warn: vi.fn() }) },
  }));
  vi.doMock('../../client/src/language-client', () => ({
    createClient(_module: string, _log: unknown, onDeath: () => void) {
      kills.push(onDeath);
      return { onNotification: vi.fn(), start: async () => undefined, dispose: async () => undefined };
    },
  }));
  const now = vi.spyOn(Date, 'now').mockReturnValue(0);
  onTestFinished(() => {
    now.mockRestore();
    vi.doUnmock('vscode');
    vi.doUnmock('../../client/src/language-client');
  });
  const { Server } = await import('../../client/src/server');
  await new Server('cli.js').start();

  // Two deaths, and an hour later two more.
  for (const [nth, at] of [0, 1000, 3_600_000, 3_601_000].entries()) {
    now.mockReturnValue(at);
    // The library may tell of one death twice.
    kills[nth]();
    kills[nth]();
    await eventually(() => kills.length).toBe(nth + 2);
  }
  expect(showErrorMessage).not.toHaveBeenCalled();

  kills[4]();
  expect(showErrorMessage).toHaveBeenCalledOnce();
  expect(kills).toHaveLength(5);
});
