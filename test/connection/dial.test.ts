// Peers that are no broker, or a broken one.
import { createHook } from 'node:async_hooks';
import { randomBytes } from 'node:crypto';
import http from 'node:http';
import { createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freePorts } from '../../scripts/kafka/broker.mjs';
import type { Address, Api } from '../../server/src/lag/connection/channel';
import { createDial } from '../../server/src/lag/connection/dial';
import { itSaid } from '../../server/src/lag/connection/quote';
import type { ConnectionSettings } from '../../server/src/lag/connection/settings';
import { faultFrom, int32, listen, mockResolver, NO_TOPICS, PATIENT, saslReply, scriptedBroker } from './support';

mockResolver();
const password = 'Tr0ub4dor&3 "x"';

async function open(address: Address, settings: Partial<ConnectionSettings> = {}, limits = PATIENT) {
  const dial = createDial({ settings: { bootstrapServers: [], ...settings }, secrets: { password } }, limits);
  const channel = await dial(address, 'bootstrap');
  onTestFinished(() => channel.close());
  return channel;
}

const peer = (onData: (socket: Socket) => unknown) =>
  listen(createServer((socket) => socket.once('data', () => onData(socket))));

describe('reaching a broker', () => {
  test.each(['127.0.0.1', 'localhost'])('names a closed port on %s', async (host) => {
    const [port] = await freePorts(1);
    expect(await faultFrom(open({ host, port }))).toMatchObject({
      step: 'refused',
      message: `${host}:${port} refused the connection.`,
    });
  });

  test('names a host that is not known', async () => {
    expect(await faultFrom(open({ host: 'broker.test', port: 9092 }))).toMatchObject({
      step: 'name-lookup',
      message: expect.stringContaining('broker.test:9092'),
    });
  });

  test('names an advertised listener, and suggests the address map', async () => {
    const dial = createDial({ settings: { bootstrapServers: [] }, secrets: {} }, PATIENT);
    expect(await faultFrom(dial({ host: 'broker.test', port: 9092 }, 'advertised'))).toEqual({
      step: 'advertised-listener',
      address: 'broker.test:9092',
      message:
        'The cluster advertises a broker at broker.test:9092, which has a host name that could not be looked up.',
      remedy: expect.stringContaining('use the address map to say where broker.test:9092 can be reached'),
    });
  });

  test('refuses a malformed address map', async () => {
    const { address } = await scriptedBroker();
    expect((await faultFrom(open(address, { addressMap: { a: 'b:c' } }))).step).toBe('settings');
  });

  test.each([{}, { tls: {} }])('gives up on a silent peer, with %j', async (settings) => {
    const fault = await faultFrom(open(await peer(() => undefined), settings, { ...PATIENT, openMs: 200 }));
    expect(fault.step).toBe('timeout');
  });

  test.each([{}, { tls: {} }])('tells of a port-forward that leads nowhere, with %j', async (settings) => {
    expect(await faultFrom(open(await peer((socket) => socket.destroy()), settings))).toMatchObject({
      step: 'refused',
      message: expect.stringContaining('closed the connection without an answer'),
    });
  });

  test('tells a web server from a broker', async () => {
    const address = await listen(http.createServer());
    expect((await faultFrom(open(address))).message).toContain('is a web server');
    expect((await faultFrom(open(address, { tls: {} }))).message).toContain('does not use TLS');
  });

  test.each([
    ['a greeting', Buffer.from('SSH-2.0-OpenSSH_9.2\r\n')],
    ['a large reply', int32(5_000_000)],
    ['a negative size', int32(-2)],
    ['an empty reply', int32(0)],
    ['an endless list', Buffer.from('0000000a' + '00000000' + '0000' + '7fffffff', 'hex')],
  ])('does not wait on a stranger that sends %s', async (_, bytes) => {
    const fault = await faultFrom(open(await peer((socket) => socket.write(bytes))));
    expect(fault).toMatchObject({
      step: 'broker',
      message: expect.stringContaining('does not answer as a Kafka broker'),
    });
  });
});

describe('a channel', () => {
  test('gives overlapping requests their own replies, large and small', async () => {
    const channel = await open((await scriptedBroker()).address);
    const bodies = [5_000_000, 0, 1, 70_000, 3].map((size) => randomBytes(size));
    const replies = await Promise.all(bodies.map((body) => channel.send('Metadata', 4, body)));
    expect(replies.map((reply, index) => reply.equals(bodies[index]))).toEqual(bodies.map(() => true));
  });

  test.each(['OffsetCommit', 'SaslHandshake', 'constructor', 8])('does not send %s', async (api) => {
    const { address, keys } = await scriptedBroker();
    const channel = await open(address);
    await expect(channel.send(api as Api, 0, NO_TOPICS)).rejects.toThrow('is not a read request');
    await channel.send('Metadata', 4, NO_TOPICS);
    expect(keys).toEqual([18, 3]);
  });

  test.each<[string, (socket: Socket) => unknown, string, string]>([
    ['hangs up', (socket) => socket.end(), 'broker', 'was closed'],
    ['resets', (socket) => socket.resetAndDestroy(), 'broker', 'was closed'],
    ['ends within a reply', (socket) => socket.end(int32(100)), 'broker', 'was closed'],
    ['announces 2 GB', (socket) => socket.write(int32(2 ** 31 - 1)), 'broker', 'more than 256 MB'],
    ['sends nonsense', (socket) => socket.write(int32(-1)), 'broker', 'cannot be read'],
    ['falls silent', () => undefined, 'timeout', 'sent no reply'],
  ])('fails every request, and closes, when the broker %s', async (_, misbehave, step, words) => {
    let count = 0;
    const { address } = await scriptedBroker({ read: (_, socket) => void (++count === 2 && misbehave(socket)) });
    const channel = await open(address, {}, step === 'timeout' ? { ...PATIENT, replyMs: 200 } : PATIENT);
    const send = () => faultFrom(channel.send('Metadata', 4, NO_TOPICS));
    const faults = [...(await Promise.all([send(), send()])), await send()];
    expect(faults).toMatchObject(Array(3).fill({ step, message: expect.stringContaining(words) }));
    expect(channel.isOpen).toBe(false);
  });

  test('fails what is under way when it is closed', async () => {
    const channel = await open((await scriptedBroker({ read: () => undefined })).address);
    const fault = faultFrom(channel.send('Metadata', 4, NO_TOPICS));
    channel.close();
    expect((await fault).step).toBe('broker');
  });

  test('runs no timer while it is idle', async () => {
    const { address } = await scriptedBroker();
    const timers = new Set<number>();
    let runs = 0;
    const hook = createHook({
      init: (id, type) =>
        void (type === 'Timeout' && new Error().stack?.match(/kafkajs|lag.connection/) && timers.add(id)),
      before: (id) => void (timers.has(id) && runs++),
    }).enable();
    onTestFinished(() => void hook.disable());
    await (await open(address)).send('Metadata', 4, NO_TOPICS);
    await sleep(300);
    expect(timers.size).toBeGreaterThan(0);
    expect(runs).toBe(0);
  });
});

describe('signing in', () => {
  const as = (mechanism: 'PLAIN' | 'SCRAM-SHA-256') => ({ sasl: { mechanism, username: 'reader' } });
  const refusing = async (say: (message: string) => string) => {
    const { address } = await scriptedBroker({ signIn: (message) => saslReply({ error: 58, said: say(message) }) });
    return (await faultFrom(open(address, as('PLAIN')))).message.replace(/^\S+/, '');
  };

  test("quotes the broker's reason on one line", async () => {
    expect(await refusing(() => 'Account\r\n\x1blocked')).toContain('It said: "Account locked".');
  });

  test.each<(message: string) => string>([
    (message) => `Bad ${message}`,
    (message) => `Bad ${message.slice(0, 15)}…`,
    (message) => btoa(message),
    (message) => encodeURIComponent(message),
    (message) => Buffer.from(message).toString('hex'),
  ])('leaves out a reason that repeats the password: %s', async (say) => {
    expect(await refusing(say)).toBe(' did not accept the user name and password.');
  });

  test('never quotes a secret, whatever it is', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary', minLength: 1 }), fc.string(), fc.string(), (secret, before, after) => {
        expect(itSaid(before + secret + after, [secret])).toBe('');
      }),
      { seed: 4 },
    );
  });

  test('refuses a SCRAM server that does not know the password', async () => {
    const { address } = await scriptedBroker({
      signIn: (message) =>
        saslReply({ answer: message.startsWith('n,') ? `${/r=.*/.exec(message)}x,s=c2FsdA==,i=4096` : 'v=AAAA' }),
    });
    expect((await faultFrom(open(address, as('SCRAM-SHA-256')))).message).toContain('did not prove that it knows');
  });

  test('says so when the broker offers only Kerberos, and sends no password', async () => {
    const { address, messages } = await scriptedBroker({ offers: ['GSSAPI'] });
    expect(await faultFrom(open(address, as('PLAIN')))).toMatchObject({
      message: expect.stringContaining('It offers GSSAPI.'),
      remedy: expect.stringContaining('a mechanism that Pollwise has'),
    });
    expect(messages).toEqual([]);
  });

  test('asks for a password that is missing', async () => {
    const { address } = await scriptedBroker();
    const dial = createDial({ settings: { bootstrapServers: [], ...as('PLAIN') }, secrets: {} });
    expect((await faultFrom(dial(address, 'bootstrap'))).step).toBe('credentials');
  });
});
