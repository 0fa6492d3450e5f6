import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { installCodeServer, run } from './install';

/** code-server writes no log at all until its native logger is built. That takes a C++ compiler, once. */
export async function buildLogger() {
  const { node, entry } = await installCodeServer();
  const cwd = join(entry, '../../../lib/vscode');
  if (existsSync(join(cwd, 'node_modules/@vscode/spdlog/build/Release/spdlog.node'))) return;
  const env = {
    ...process.env,
    PATH: [dirname(node), process.env.PATH].join(delimiter),
    npm_config_nodedir: join(node, '../..'),
    JOBS: '2',
  };
  await run('npm', ['rebuild', '@vscode/spdlog', '--ignore-scripts=false'], { cwd, env });
}
