// A project's files never give the address: a pull request could then send the token anywhere.
import { type PrometheusConnection, urlProblem } from '../prometheus/settings';
import { refusal } from './status';

export interface PrometheusOptions {
  prometheus?: string;
  user?: string;
  trustStore?: string;
}

const [URL, TOKEN, PASSWORD] = [
  'POLLWISE_PROMETHEUS_URL',
  'POLLWISE_PROMETHEUS_TOKEN',
  'POLLWISE_PROMETHEUS_PASSWORD',
] as const;

export function prometheusOf({ prometheus, user, trustStore }: PrometheusOptions): PrometheusConnection {
  // CI gives an empty text for a secret that is not set.
  const [address, token, password] = [URL, TOKEN, PASSWORD].map((name) => process.env[name] || undefined);
  const url = prometheus ?? address;
  if (url === undefined) throw refusal(`give the address of Prometheus, with --prometheus URL or in ${URL}`);
  if ((user === undefined) !== (password === undefined)) throw refusal(`--user and ${PASSWORD} need each other`);
  const auth = user !== undefined ? 'basic' : token === undefined ? undefined : 'bearer';
  const problem = urlProblem(url, auth !== undefined);
  if (problem) throw refusal(`${prometheus === undefined ? URL : '--prometheus'}: ${problem}`);
  return { settings: { url, auth, username: user, trustStore }, secret: password ?? token };
}
