import { setFlagsFromString } from 'node:v8';
import type { Service } from '../service/service';

/** V8's defaults suit a server. These suit a process that is over in a second or two. */
const FOR_A_SHORT_RUN = [
  // Inlining doubles the optimising compiler's work, and its code then comes too late.
  '--no-turbo-inlining',
  // Three times the default: code that is only warm is not worth optimising.
  '--interrupt-budget=200000',
  // Most of what a check makes lasts, and is copied at each collection of a small young generation.
  '--semi-space-growth-factor=16',
];

/** Node cannot exit while WebAssembly is being optimised, which for one grammar takes over half a second. */
const QUICK_WASM_ONLY = ['--no-wasm-dynamic-tiering', '--no-wasm-tier-up'];

/** From this many source files on, the parser's runtime is worth optimising. No grammar is. */
const MANY_FILES = 1000;

/** Flags come and go, and V8 complains of one that it does not know. These were measured on Node 20. */
function setFlags(flags: readonly string[]): void {
  if (process.versions.node.startsWith('20.')) for (const flag of flags) setFlagsFromString(flag);
}

/** Sets V8 up for one check, and starts the service's parser under those flags. */
export async function tuneFor(service: Service): Promise<void> {
  setFlags(FOR_A_SHORT_RUN);
  if (service.sourceCount() >= MANY_FILES) await service.prepare();
  setFlags(QUICK_WASM_ONLY);
}
