// What the page knows: the extension's plan, and what was typed over it. All else is computed from these.
import { computed, effect, type ReadonlySignal, signal } from '@preact/signals-core';
import type { FetchedLatency } from '../../../../../server/src/budget/metered';
import type { Live, Plan } from '../../../../../server/src/budget/plan';
import type { FromPlanner, PlannerState } from '../../planner-messages';
import { editor } from '../dom';

const saved = editor.getState() as PlannerState | undefined;

export const plan = signal<Plan | null>(null);
export const live = signal<Live | null>(null);
/** The window that pollwise.yaml gives for Prometheus. */
export const usualWindow = signal('1d');
const planId = signal(saved?.planId ?? null);
const typed = signal(saved?.typed ?? {});
effect(() => editor.setState({ planId: planId.value, typed: typed.value } satisfies PlannerState));

export const send = (message: FromPlanner): void => editor.postMessage(message);

export function adopt(next: Plan | null): void {
  // While its consumer cannot be found, a tab is still that consumer's.
  planId.value = next?.id ?? planId.value;
  plan.value = next;
}

/** A text that survives hiding and reload. Until it is set it follows `fallback`, and `set(undefined)` goes back to that. */
export interface Stored {
  text: ReadonlySignal<string>;
  isTyped: ReadonlySignal<boolean>;
  set: (text: string | undefined) => void;
}

export function stored(key: string, fallback: () => string = () => ''): Stored {
  const own = computed(() => typed.value[key]);
  return {
    text: computed(() => own.value ?? fallback()),
    isTyped: computed(() => own.value !== undefined),
    set(text) {
      const others = Object.entries(typed.peek()).filter(([name]) => name !== key);
      typed.value = Object.fromEntries(text === undefined ? others : [...others, [key, text]]);
    },
  };
}

/** Takes back what was typed under keys that begin so. */
export function forget(prefix: string): void {
  typed.value = Object.fromEntries(Object.entries(typed.peek()).filter(([key]) => !key.startsWith(prefix)));
}

export const hasTyped = (prefix: string): boolean => Object.keys(typed.value).some((key) => key.startsWith(prefix));

const fetchedText = stored('latency.fetched');
const lastFetched = computed(() => JSON.parse(fetchedText.text.value || 'null') as FetchedLatency | null);

/** The last P99 from Prometheus. */
export const fetched = {
  value: lastFetched,
  set: (latency: FetchedLatency): void => fetchedText.set(JSON.stringify({ ...latency, histogram: null })),
  /** Itself, while the P99 field holds its figure. */
  inUse: (p99Ms: number | null): FetchedLatency | undefined =>
    lastFetched.value?.p99Ms === p99Ms ? lastFetched.value : undefined,
};
