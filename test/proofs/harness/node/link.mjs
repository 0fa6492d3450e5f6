// An example's line to its proof, as in Link.java.
import { createInterface } from 'node:readline';

const waiting = new Map();
let lastId = 0;

export const emit = (kind, details = {}) => process.stdout.write(`@proof ${JSON.stringify({ ...details, kind })}\n`);

/** Resolves when the proof lets the call return, or rejects as the proof says. */
export const ask = (call) =>
  new Promise((resolve, reject) => {
    waiting.set(String(++lastId), (failure) => (failure === undefined ? resolve() : reject(new Error(failure))));
    process.stdin.ref();
    emit('call', { ...call, id: String(lastId) });
  });

createInterface(process.stdin)
  .on('line', (line) => {
    const [id, failure] = line.split('\t');
    waiting.get(id)(failure);
    waiting.delete(id);
    if (waiting.size === 0) process.stdin.unref();
  })
  .on('close', () => process.exit(1));
// An example with nothing left to do ends, as it would alone.
process.stdin.unref();

process.on('uncaughtExceptionMonitor', (error) => emit('failed', { error: String(error) }));
