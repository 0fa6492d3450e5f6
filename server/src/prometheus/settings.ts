// How to reach a Prometheus. The editor shares this file, so it loads no network code.
import { isConfidential } from '../lag/connection/address';

export type Labels = Record<string, string>;

/** Nothing here is secret, so it may be stored in the editor's settings. */
export interface PrometheusSettings {
  /** What comes before `/api/v1/query`. */
  url: string;
  /** `basic` signs in as `username`. */
  auth?: 'bearer' | 'basic';
  username?: string;
  /** The path of a PEM file with a private authority. */
  trustStore?: string;
  /** They choose one lag exporter, where Prometheus has several. */
  exporterLabels?: Labels;
}

export interface PrometheusConnection {
  settings: PrometheusSettings;
  /** The bearer token, or the password. */
  secret?: string;
}

/** What is wrong with an address, as a sentence that does not quote it. */
export function urlProblem(text: string, signsIn: boolean): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return 'The address must begin with https:// or http://.';
  if (url.username || url.password) return 'The address must not hold a user name or a password.';
  if (url.search || url.hash) return 'The address must end before any ? or #.';
  if (signsIn && !isConfidential(url)) return 'A token or password goes over http only to this computer. Use https.';
  return undefined;
}
