// Servers on loopback that stand in for what is not a broker, and small helpers.
import dns from 'node:dns';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeEach, onTestFinished, vi } from 'vitest';
import { faultOf } from '../../server/src/lag/failure';

/** For a busy machine, where a limit is not what is tested. */
export const PATIENT = { openMs: 60_000, replyMs: 60_000 };

/** A Metadata request, version 4, for no topic. */
export const NO_TOPICS = Buffer.alloc(5);

export const faultFrom = (promise: Promise<unknown>) =>
  promise.then(() => Promise.reject(new Error('It did not fail')), faultOf);

export function scratchFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'pollwise-connection-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** No name server is ever asked: only localhost has an address. */
export function mockResolver() {
  beforeEach(() => {
    const lookup = (host: string, ...rest: unknown[]) => {
      const done = rest.pop() as (...results: unknown[]) => void;
      const [options] = rest as (dns.LookupOptions | undefined)[];
      setImmediate(() => {
        if (host !== 'localhost' && host !== '127.0.0.1') {
          done(Object.assign(new Error(host), { code: 'ENOTFOUND', syscall: 'getaddrinfo' }));
        } else if (options?.all) done(null, [{ address: '127.0.0.1', family: 4 }]);
        else done(null, '127.0.0.1', 4);
      });
    };
    vi.spyOn(dns, 'lookup').mockImplementation(lookup as never);
  });
}

/** Until the test ends. */
export async function listen(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    sockets.forEach((socket) => socket.destroy());
    server.close();
  });
  return { host: '127.0.0.1', port: (server.address() as AddressInfo).port };
}

export const portForward = (port: number) =>
  listen(
    createServer((near) => {
      const far = connect(port, '127.0.0.1').on('error', () => near.destroy());
      near.on('close', () => far.destroy());
      near.pipe(far).pipe(near);
    }),
  );

const int16 = (value: number) => Buffer.from(Int16Array.of(value).buffer).reverse();
export const int32 = (value: number) => Buffer.from(Int32Array.of(value).buffer).reverse();
const string = (text: string) => Buffer.concat([int16(Buffer.byteLength(text)), Buffer.from(text)]);

export const saslReply = ({ error = 0, said = '', answer = '' } = {}) =>
  Buffer.concat([int16(error), string(said), int32(Buffer.byteLength(answer)), Buffer.from(answer), Buffer.alloc(8)]);

interface Script {
  /** The reply's body, or nothing for none. */
  read?: (body: Buffer, socket: Socket) => Buffer | void;
  signIn?: (message: string) => Buffer;
  offers?: string[];
}

/** A broker that misbehaves as it is told to, which a real one will not. */
export async function scriptedBroker({ read = (body) => body, signIn = () => saslReply(), offers }: Script = {}) {
  const [keys, messages]: [number[], string[]] = [[], []];
  const answer = (key: number, body: Buffer, socket: Socket) => {
    keys.push(key);
    if (key === 18) return Buffer.concat([int16(0), int32(2), ...[3, 1, 12, 36, 0, 2].map(int16)]);
    if (key === 17)
      return Buffer.concat([int16(offers ? 33 : 0), int32(offers?.length ?? 0), ...(offers ?? []).map(string)]);
    if (key !== 36) return read(body, socket);
    messages.push(body.toString('utf8', 4));
    return signIn(body.toString('utf8', 4));
  };
  const server = createServer((socket) => {
    let bytes = Buffer.alloc(0);
    socket.on('data', (chunk) => {
      bytes = Buffer.concat([bytes, chunk]);
      while (bytes.length >= 4 && bytes.length >= 4 + bytes.readInt32BE()) {
        const request = bytes.subarray(4, 4 + bytes.readInt32BE());
        bytes = bytes.subarray(4 + request.length);
        const reply = answer(request.readInt16BE(), request.subarray(10 + request.readInt16BE(8)), socket);
        if (reply) socket.write(Buffer.concat([int32(reply.length + 4), request.subarray(4, 8), reply]));
      }
    });
  });
  return { address: await listen(server), keys, messages };
}

/** An unsigned token, which Kafka's validator for development accepts. */
export function jwt(seconds: number, claims: object = { sub: 'admin' }) {
  const now = Date.now() / 1000;
  const parts = [{ alg: 'none' }, { iat: Math.floor(now) - 1, exp: now + seconds, ...claims }];
  return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.')}.`;
}

type Answer = { status?: number; headers?: Record<string, string>; body?: unknown };

export async function tokenEndpoint(answer: (count: number) => Answer, tls?: https.ServerOptions) {
  const requests: { authorization?: string; form: string }[] = [];
  const serve: http.RequestListener = async (request, response) => {
    requests.push({ authorization: request.headers.authorization, form: (await request.toArray()).join('') });
    const { status = 200, headers, body = {} } = answer(requests.length);
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  };
  const { port } = await listen(tls ? https.createServer(tls, serve) : http.createServer(serve));
  const tokenUrl = `${tls ? 'https' : 'http'}://localhost:${port}/token`;
  return { requests, sasl: { mechanism: 'OAUTHBEARER', tokenUrl, clientId: 'lag-reader' } as const };
}
