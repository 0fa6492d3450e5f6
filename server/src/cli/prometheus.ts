// A project's files never give the address: a pull request could then send the token anywhere.
import { faultOf } from '../lag/failure';
import { Prometheus } from '../prometheus/client';
import { parseLatency } from '../text/duration';
import { faultText } from './lag/reading';
import { refusal } from './status';

export interface PrometheusOptions {
  prometheus?: string;
  user?: string;
  trustStore?: string;
  timeout: string;
}

const [URL, TOKEN, PASSWORD] = [
  'POLLWISE_PROMETHEUS_URL',
  'POLLWISE_PROMETHEUS_TOKEN',
  'POLLWISE_PROMETHEUS_PASSWORD',
] as const;

export function prometheusOf({ prometheus, user, trustStore, timeout }: PrometheusOptions): Prometheus {
  // CI gives an empty text for a secret that is not set.
  const [address, token, password] = [URL, TOKEN, PASSWORD].map((name) => process.env[name] || undefined);
  const url = prometheus ?? address;
  if (url === undefined) throw refusal(`give the address of Prometheus, with --prometheus URL or in ${URL}`);
  if ((user === undefined) !== (password === undefined)) throw refusal(`--user and ${PASSWORD} need each other`);
  const limitMs = parseLatency(timeout);
  if (limitMs === undefined || limitMs > 3_600_000)
    throw refusal(`--timeout takes a time of up to an hour, such as 30s, not "${timeout}"`);
  const auth = user !== undefined ? 'basic' : token === undefined ? undefined : 'bearer';
  try {
    const settings = { url, auth, username: user, trustStore } as const;
    return new Prometheus({ settings, secret: password ?? token }, Math.ceil(limitMs));
  } catch (error) {
    throw refusal(faultText(faultOf(error)));
  }
}
