// What was imported, and how it was read. A file or a long paste is not saved, but what was made of it is.
import { batch, computed, signal } from '@preact/signals-core';
import type { Answers, Question } from '../../../../../server/src/budget/latency/dialogue';
import type { Measurement } from '../../../../../server/src/budget/latency/measurement';
import type { Reading } from '../../../../../server/src/budget/latency/read';
import type { Request } from './latency-worker';
import { stored } from './state';

/** The bundle of latency-worker.ts, which scripts/build.mjs puts here. */
declare const LATENCY_WORKER: string;

export const LIMIT_MB = 64;

interface Imported extends Reading {
  /** Of a file or a long paste. Null for the text in the box. */
  name: string | null;
}

export const typedText = stored('latency.text');
const saved = stored('latency.reading');
const restored = saved.text.peek() ? (JSON.parse(saved.text.peek()) as Imported) : undefined;

export const imported = signal(restored);
export const measurement = computed(() => imported.value?.measurement);
/** The name of the file or long paste that is being read. */
export const pending = signal<string | null>(null);
/** What the answers apply to. */
export const source = signal<{ content: Request['source']; name: string | null } | undefined>(undefined);

let address: string | undefined;
let worker: Worker | undefined;
let isBusy = false;

/** Every keystroke saves the page's state, so the options that were not chosen, which may be thousands, are left out. */
const compact = ({ questions, ...rest }: Imported): Imported => ({
  ...rest,
  questions: questions.map((each) => ({ ...each, options: each.options.filter(([value]) => value === each.answer) })),
});

function show(result: Imported | undefined): void {
  if (isBusy) {
    worker?.terminate();
    worker = undefined;
  }
  isBusy = false;
  batch(() => {
    pending.value = null;
    imported.value = result;
    saved.set(result && JSON.stringify(compact(result)));
  });
}

function start(content: Request['source'], name: string | null, answers: Answers): void {
  source.value = { content, name };
  const refuse = (problem: string): void => show({ name, questions: [], problem });
  if ((typeof content === 'string' ? content.length : content.size) > LIMIT_MB * 2 ** 20) {
    refuse(`It is larger than the limit of ${LIMIT_MB} MB.`);
    return;
  }
  if (isBusy) worker?.terminate();
  address ??= URL.createObjectURL(new Blob([LATENCY_WORKER], { type: 'text/javascript' }));
  if (isBusy || !worker) worker = new Worker(address);
  isBusy = true;
  pending.value = name;
  worker.onmessage = ({ data }: MessageEvent<Reading>) => {
    isBusy = false;
    show({ ...data, name });
  };
  worker.onerror = () => refuse('Reading it failed. Try a part of it.');
  worker.postMessage({ source: content, answers } satisfies Request);
}

const answersOf = (questions: readonly Question[]): Answers =>
  Object.fromEntries(questions.filter(({ isChosen }) => isChosen).map(({ key, answer }) => [key, answer]));

/** Shows a measurement that needs no reading. Without one, it goes back to what was typed. */
export function adoptMeasurement(measured: Measurement | null, name: string): void {
  source.value = undefined;
  if (measured) show({ name, questions: [], measurement: measured });
  else readTyped(true);
}

export const open = (content: Request['source'], name: string): void => start(content, name, {});

/** Reads the box. Answers outlast an edit, but not a paste, which may well be in another unit. */
export function readTyped(keepsAnswers: boolean): void {
  const [text, before] = [typedText.text.peek(), imported.peek()];
  if (text.trim() === '') {
    source.value = undefined;
    show(undefined);
  } else start(text, null, keepsAnswers && before?.name === null ? answersOf(before.questions) : {});
}

/** The questions after it are asked afresh. */
export function answer(key: Question['key'], value: string): void {
  const [from, questions = []] = [source.peek(), imported.peek()?.questions];
  const earlier = questions.slice(
    0,
    questions.findIndex((question) => question.key === key),
  );
  if (from) start(from.content, from.name, { ...answersOf(earlier), [key]: value });
}
