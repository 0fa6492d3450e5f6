import { GO_PLAIN_PARTS } from './go/libraries';

/**
 * Types whose objects hold no timeout but those that the code is seen to give them. An object of any other library,
 * built into a client or passed as its options, may bring one along.
 */
export const PLAIN_PARTS = [
  /^(java|okhttp3|reactor\.netty|io\.netty|org\.apache\.(http|hc)|org\.eclipse\.jetty)\./,
  /^org\.springframework\.(http|web|boot)\./,
  /^(jakarta|javax)\.mail\./,
  /^com\.google\.genai\./,
  ...GO_PLAIN_PARTS,
  ...['global', 'url', 'rxjs', 'rxjs/operators', '@nestjs/axios', '@grpc/grpc-js', 'undici', 'node-fetch'],
];

/** A project's class that extends one of these is built into a client, and sets no timeout there. */
export const CREDENTIALS = ['Authenticator'];
