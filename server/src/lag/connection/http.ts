import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

/** Posts a form, and follows no redirect. It stops reading once the body is longer than `maxLength`. */
export async function post(
  url: URL,
  options: https.RequestOptions,
  form: string,
  maxLength: number,
): Promise<{ status: number; body: string }> {
  const request = (url.protocol === 'https:' ? https : http).request(url, { ...options, method: 'POST', agent: false });
  const [response] = (await once(request.end(form), 'response')) as [IncomingMessage];
  // From here on, an error also ends the response.
  request.on('error', () => undefined);
  const isZipped = response.headers['content-encoding'] === 'gzip';
  const content = isZipped ? pipeline(response, createGunzip(), () => undefined) : response;
  let body = '';
  for await (const chunk of content.setEncoding('utf8')) {
    body += chunk as string;
    if (body.length > maxLength) break;
  }
  return { status: response.statusCode ?? 0, body };
}
