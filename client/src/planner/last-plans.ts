import type { Memento } from 'vscode';
import type { Plan } from '../../../server/src/budget/plan';

const KEY = 'planner.lastPlans';
const MAX_KEPT = 20;

/** What each tab last showed, so that after a reload it has its figures before the server has. */
export class LastPlans {
  constructor(private readonly state: Memento) {}

  get(id: string): Plan | undefined {
    return this.#all().find((plan) => plan.id === id);
  }

  keep(plan: Plan): void {
    void this.state.update(KEY, [plan, ...this.#all().filter(({ id }) => id !== plan.id)].slice(0, MAX_KEPT));
  }

  #all(): Plan[] {
    return this.state.get(KEY, []);
  }
}
