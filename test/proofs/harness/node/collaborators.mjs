// What examples leave out. The proof decides how long each call takes, and whether it fails.
import { ask, emit } from './link.mjs';

const text = (value) => (value?.constructor === Object ? JSON.stringify(value) : (value?.toString() ?? null));

async function call(name, work) {
  if (Array.isArray(work)) {
    for (const each of work) await call(name, each);
    return;
  }
  const details =
    work?.offset === undefined
      ? { name, value: text(work) }
      : { name, value: text(work.value), key: text(work.key), offset: Number(work.offset) };
  await ask(details);
  emit('handled', details);
}

/** Takes a message or a value, or several, which it handles in turn. */
export const handle = (work) => call('handle', work);

export const ledger = { post: (entry) => call('ledger', entry) };
