// The entry of the bundle that has all commands but `check` and `lag`. A command's modules are evaluated only when it runs.
import type { LatencyOptions } from './latency';
import type { MeteredOptions } from './metered';
import type { VariantOptions } from './services';

const grammarFolder = __dirname;

export async function latency(paths: string[], options: LatencyOptions): Promise<number> {
  const { runLatency } = await import('./latency');
  return runLatency(paths, options, grammarFolder);
}

export async function alerts(paths: string[], options: MeteredOptions): Promise<number> {
  const { runAlerts } = await import('./alerts');
  return runAlerts(paths, options, grammarFolder);
}

export async function compare(log: string, paths: string[], options: VariantOptions): Promise<number> {
  const { runCompare } = await import('./compare');
  return runCompare(log, paths, options, grammarFolder);
}

export async function explain(rule: string | undefined): Promise<void> {
  const { explanation } = await import('./explain');
  process.stdout.write(explanation(rule));
}

export async function lsp(): Promise<void> {
  const { serve } = await import('../lsp/server');
  serve({ grammarFolder });
}

/** For the build, which writes it beside the bundles. */
export async function schema(): Promise<object> {
  const { projectSchema } = await import('../service/project-schema');
  return projectSchema();
}
