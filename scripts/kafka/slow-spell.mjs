// Real Java consumers through the slow spells that server/src/budget/simulation predicts.
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { root } from '../run.mjs';
import { QUICK_START, spawnJava } from './broker.mjs';

/**
 * Plays spells side by side, and gives each one's `{ evictions, repeated, peakLag, recoveryMs }`.
 * A spell is the simulation's, with `usualLag`, at which it has recovered; `patienceMs`, after which it never will;
 * and `spread`, the share by which a record's time varies either way.
 */
export async function playInJava({ address, classpath }, spells) {
  const figures = spells.map(({ budget, ...rest }) => ({ spread: 0, patienceMs: 60_000, ...budget, ...rest }));
  const source = path.join(root, 'scripts/kafka/SlowSpell.java');
  const child = spawnJava([...QUICK_START, '-cp', classpath, source, address, JSON.stringify(figures)]);
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  const [, outcomes] = /^outcomes (.*)$/m.exec(output) ?? [];
  if (!outcomes) throw new Error(`The consumers ended:\n${errors.slice(-5000)}`);
  return JSON.parse(outcomes);
}
