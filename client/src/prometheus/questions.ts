import {
  type PrometheusConnection,
  type PrometheusSettings,
  urlProblem,
} from '../../../server/src/prometheus/settings';
import { parseWindow, WINDOW_ADVICE } from '../../../server/src/text/promql';
import { ask, decide, pick } from '../clusters/prompts';

const title = 'Prometheus';

export const askUrl = (value?: string): Promise<string> =>
  ask({
    title,
    prompt: 'Its address: what comes before /api/v1/query.',
    placeHolder: 'https://prometheus.example.com',
    value,
    problem: (text) => urlProblem(text, false),
  });

/** The prompt names where the secret will go. */
export function askSecret({ url, auth, username = '' }: PrometheusSettings): Promise<string> {
  const what = auth === 'basic' ? `The password of ${username}` : 'The bearer token';
  return ask({ title, prompt: `${what}, for ${url}. It is kept in VS Code's secret storage.`, password: true });
}

export async function askSignIn(known: PrometheusSettings): Promise<PrometheusConnection> {
  const auth = await pick<PrometheusSettings['auth'] | null>(title, 'How do you sign in?', [
    { label: 'No sign-in', value: null },
    { label: 'Bearer token', value: 'bearer' },
    { label: 'User name and password', value: 'basic' },
  ]);
  if (!auth) return { settings: { ...known, auth: undefined, username: undefined } };
  const problem = urlProblem(known.url, true);
  if (problem) {
    await decide('This address cannot be signed in to', problem, { 'Change the Address…': true });
    return askSignIn({ ...known, url: await askUrl(known.url) });
  }
  const username = auth === 'basic' ? await ask({ title, prompt: 'The user name.', value: known.username }) : undefined;
  const settings = { ...known, auth, username };
  return { settings, secret: await askSecret(settings) };
}

export async function askWindow(): Promise<string> {
  const usual = { '1h': 'The last hour', '6h': 'The last 6 hours', '1d': 'The last day', '7d': 'The last week' };
  const chosen = await pick('Lag History', 'How far back?', [
    ...Object.entries(usual).map(([value, label]) => ({ label, value })),
    { label: 'Another span…', value: '' },
  ]);
  const problem = (text: string): string | undefined => (parseWindow(text) ? undefined : WINDOW_ADVICE);
  return chosen || ask({ title: 'Lag History', prompt: 'How far back, such as 30m or 3d.', problem });
}
