import { describe, inject, test } from 'vitest';
import { type Example, examplesOf, type Project } from '../../examples';
import { Stage } from './stage';

/** What proofs are written with. See docs/proofs.md. */

export { setTimeout as sleep } from 'node:timers/promises';
export { type Project, projectOf } from '../../examples';
export type { Call, Instance } from './instance';
export type { StartOptions } from './launch';
export type { Stage };

/** Plays something out, asserts what it must show, and says in a few words what it observed. */
export type Play = (stage: Stage) => Promise<string>;

/** One run of any project. Its observation is listed under `subject` in the summary. */
export function scenario(subject: string, title: string, project: Project, play: Play) {
  test.concurrent(title, async ({ task, onTestFinished }) => {
    const stage = new Stage(project);
    onTestFinished(() => stage.close());
    Object.assign(task.meta, { subject });
    try {
      await stage.open();
      Object.assign(task.meta, { observed: await play(stage) });
    } catch (error) {
      error.message += stage.instances.map((instance) => `\n\n${instance.describe()}`).join('');
      throw error;
    }
  });
}

export function exampleOf(rule: string, name: string): Example {
  const example = examplesOf(inject('pages')[rule] ?? '').find((each) => each.name === name);
  if (!example) throw new Error(`The page of ${rule} has no example named ${name}.`);
  return example;
}

/** Runs both forms of an example on a rule's page, each on a stage of its own. */
export function prove(rule: string, name: string, plays: { faulty: Play; mended: Play }) {
  const example = exampleOf(rule, name);
  describe.concurrent(rule, () => {
    for (const form of ['faulty', 'mended'] as const) scenario(rule, `${name}, ${form}`, example[form], plays[form]);
  });
}

/** `r0`, `r1` and so on: values that name their offsets. */
export const records = (count: number, from = 0) => Array.from({ length: count }, (_, i) => `r${from + i}`);

/** For a collaborator that hangs. */
export const never = new Promise<never>(() => {});

/** For a collaborator that waits until the proof opens this. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

/** For a collaborator that fails. */
export function fail(message = 'The ledger is down'): never {
  throw new Error(message);
}
