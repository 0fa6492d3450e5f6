import type { CodeRecipe, EffectEntry, TimeoutModel } from './model';

const NEST = '@nestjs/axios';
const WITHOUT_BODY = ['get', 'delete', 'head', 'options'];
const WITH_BODY = ['post', 'put', 'patch', 'postForm', 'putForm', 'patchForm'];
const VERBS = [...WITHOUT_BODY, 'post', 'put', 'patch'];
const TIMEOUT = 'timeout: {ms}';
const SIGNAL = 'signal: AbortSignal.timeout({ms})';

const option = (text: string, position: number): CodeRecipe => ({ edit: { option: text, position } });

const remote = (
  library: string,
  types: readonly string[],
  methods: readonly string[],
  timeout: TimeoutModel,
): EffectEntry => ({ kind: 'remote', library, types, methods, async: true, timeout });

/** Where each of axios's methods takes its config. */
const AXIOS_METHODS: readonly [methods: string[], position: number][] = [
  [['request'], 0],
  [WITHOUT_BODY, 1],
  [WITH_BODY, 2],
];

const AXIOS: TimeoutModel = {
  setters: ['timeout', 'signal', 'cancelToken'],
  carriers: ['create', 'new'],
  // Defaults and interceptors are assigned to, often far from the call.
  globalHints: ['defaults.timeout', 'config.timeout', '.timeout = ', 'config.signal'],
};

const NEST_AXIOS: TimeoutModel = {
  ...AXIOS,
  blankTypes: [`${NEST}.HttpService`],
  unseenHints: ['HttpModule.register'],
};

/** Nest's methods give an observable, and the request is made when that is turned into a promise. */
const NEST_OBSERVABLE: TimeoutModel = {
  ...NEST_AXIOS,
  origin: NEST,
  carriers: ['pipe', ...AXIOS_METHODS.flatMap(([methods, position]) => methods.map((name) => `${name}:${position}`))],
  fixes: AXIOS_METHODS.flatMap(([methods, position]) =>
    methods.map((at) => ({ ...option(TIMEOUT, position), at, types: [NEST] })),
  ),
};

const FETCH: TimeoutModel = { address: 0, options: [1], carriers: ['new:1'], fixes: [option(SIGNAL, 1)] };

const UNDICI: TimeoutModel = {
  ...FETCH,
  setters: ['signal', 'headersTimeout', 'dispatcher'],
  globalHints: ['setGlobalDispatcher'],
  defaultMs: 300_000,
};

/** Node's own client. It calls back, so it is waited for only through a promise that is made around it. */
export const NODE_HTTP: EffectEntry = {
  ...remote('http', ['http', 'https'], ['request', 'get'], {
    options: [0, 1],
    setters: ['timeout', 'signal', 'agent'],
    globalHints: ['globalAgent'],
  }),
  notVia: ['createServer', 'request', 'get', 'new'],
};

export const NODE_REMOTE: readonly EffectEntry[] = [
  NODE_HTTP,
  ...AXIOS_METHODS.flatMap(([methods, position]) => {
    const own = { options: [position], fixes: [option(TIMEOUT, position)] };
    return [
      // `headers.get` and `defaults.headers.delete` are not requests.
      { ...remote('axios', ['axios'], methods, { ...AXIOS, ...own }), notVia: ['headers', 'AxiosHeaders'] },
      { ...remote('axios', [NEST], methods, { ...NEST_AXIOS, ...own }), via: ['axiosRef'] },
    ];
  }),
  remote('axios', ['axios'], ['', 'axios'], {
    ...AXIOS,
    options: [-1],
    fixes: [{ ...option(TIMEOUT, 0), arguments: 1 }, option(TIMEOUT, 1)],
  }),
  remote('rxjs', ['rxjs'], ['firstValueFrom', 'lastValueFrom'], { ...NEST_OBSERVABLE, options: [0] }),
  remote('HttpService', [NEST], ['toPromise'], NEST_OBSERVABLE),
  remote('fetch', ['global', 'undici'], ['fetch'], UNDICI),
  { ...remote('undici', ['undici'], ['request'], UNDICI), notVia: ['new', 'Pool', 'Client', 'Agent', 'Dispatcher'] },
  remote('fetch', ['node-fetch', 'cross-fetch', 'isomorphic-fetch'], ['', 'fetch'], {
    ...FETCH,
    setters: ['signal', 'timeout'],
    fixes: [{ ...option(TIMEOUT, 1), types: ['node-fetch'], before: ['node-fetch', '3'] }, option(SIGNAL, 1)],
  }),
  remote('got', ['got'], ['', 'got', ...VERBS], {
    address: 0,
    options: [1],
    setters: ['timeout', 'signal'],
    carriers: ['extend'],
    fixes: [option('timeout: { request: {ms} }', 1)],
  }),
  remote('request-promise', ['request-promise', 'request-promise-native'], ['', 'del', ...VERBS], {
    address: 0,
    options: [-1, 1],
    setters: ['timeout'],
    carriers: ['defaults'],
  }),
  remote('ky', ['ky'], ['', ...VERBS], {
    options: [1],
    setters: ['timeout', 'signal'],
    carriers: ['create', 'extend'],
    defaultMs: 10_000,
  }),
  // Its timeout is chained after the call that is matched, so only the service's text can show it.
  remote('superagent', ['superagent'], ['', 'del', ...VERBS], {
    globalHints: ['.timeout('],
    fixes: [{ edit: { chainAfter: 'timeout({ms})' } }],
  }),
  // A unary method is seen only as `promisify(client.method.bind(client))`.
  {
    ...remote('gRPC', ['@grpc/grpc-js'], [''], {
      perCall: true,
      options: [1, 2],
      setters: ['deadline'],
      globalHints: ['interceptor', 'grpc.service_config'],
    }),
    via: ['bind'],
  },
];
