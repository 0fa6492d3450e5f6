// Why Prometheus gave no answer, in words. `server` begins a sentence.
import { certificateFault } from '../lag/connection/faults';
import type { Fault } from '../lag/failure';
import { formatSpan } from '../lag/words';
import type { PrometheusSettings } from './settings';

const CHECK_ROUTE = 'Check the address, and any VPN or firewall on the way.';

/** `waitedMs` is set where time ran out. */
export function networkFault(server: string, error: NodeJS.ErrnoException, waitedMs: number | false): Fault {
  if (waitedMs) {
    const message = `${server} did not answer within ${formatSpan(waitedMs)}.`;
    return { step: 'timeout', message, remedy: `${CHECK_ROUTE} A shorter window is quicker.` };
  }
  if (error.syscall === 'getaddrinfo')
    return { step: 'name-lookup', message: `The name of ${server} could not be looked up.`, remedy: CHECK_ROUTE };
  const fault = certificateFault(server, error);
  if (fault) return { ...fault, remedy: 'Check the address, and give a trust store that holds its authority.' };
  if (error.code === 'EPROTO')
    return { step: 'tls', message: `${server} does not speak TLS.`, remedy: 'Try http:// in place of https://.' };
  const what =
    error.code === 'ECONNREFUSED' ? 'refused the connection' : `cannot be reached (${error.code ?? 'no answer'})`;
  return { step: 'refused', message: `${server} ${what}.`, remedy: CHECK_ROUTE };
}

interface Answer {
  status: number;
  /** Prometheus's `errorType`. */
  type: string | undefined;
  /** A sentence to append, or nothing. */
  said: string;
}

export function statusFault(server: string, { status, type, said }: Answer, auth: PrometheusSettings['auth']): Fault {
  const fault = (step: Fault['step'], what: string, remedy: string): Fault => ({
    step,
    message: `${server} ${what}.${said}`,
    remedy,
  });
  const http = `(HTTP status ${status})`;
  if (status === 401 || status === 403) {
    const secret = auth === 'basic' ? 'user name and password' : 'token';
    return auth
      ? fault('credentials', `refused the ${secret} ${http}`, `Check the ${secret}, and the right to run queries.`)
      : fault('credentials', `wants a sign-in ${http}`, 'Give a bearer token, or a user name and password.');
  }
  if (status >= 300 && status < 400) {
    const remedy = 'Give the address of its API itself. A sign-in page cannot be used.';
    return fault('settings', `answered with a redirect ${http}, which Pollwise does not follow`, remedy);
  }
  if (type === 'timeout') return fault('timeout', 'gave up on the query, as it took too long', 'Try a shorter window.');
  if (type === 'bad_data' || type === 'execution')
    return fault('settings', 'refused the query', 'Correct the query, or narrow it with labels or a shorter window.');
  if (status >= 500 || status === 408 || status === 429)
    return fault('refused', `is not serving ${http}`, 'Try again once it is back in service.');
  // A gateway's page in place of the answer may pass.
  const remedy = 'Check the address: it is what comes before /api/v1/query.';
  return fault(status < 300 ? 'refused' : 'settings', `did not answer as its query API does ${http}`, remedy);
}
