import { batchMs, type Budget } from '../budget/budget';
import { REDELIVERED } from '../clients/commits';
import type { Consumer } from '../clients/consumer';
import type { Stopping } from '../clients/facts/stop-facts';
import type { Deployment, GracePeriod } from '../config/deployments/deployment';
import { bodiesOf, mayExit, type Step } from '../program/steps';
import { perNode } from '../text/once';
import type { Assessment } from './assessment';
import { type Cost, fixedMs, perRecordMs } from './cost';
import { costOf, LIKELY } from './timing';

/** The work that a consumer finishes when it is asked to stop, against the time that it is given. */
export interface Shutdown {
  deployment: Deployment;
  grace: GracePeriod & { ms: number };
  /** The part of the grace period that passes before the signal. */
  preStopMs: number;
  stopping?: Stopping;
  /** The framework gives up before the container is killed. */
  timesOutFirst: boolean;
  cost: Cost;
  /** Its deadline is the shorter of the two limits. */
  budget: Budget;
  /** A kill repeats only the record in hand. */
  commitsEach: boolean;
}

/** Code that can leave its records half way is taken to do so at a stop. */
const mayLeaveRecords = perNode((steps: Step[]): boolean =>
  steps.some(
    (step) =>
      (step.kind === 'loop' && step.times === 'records' && mayExit(step.body, 'break', 'return')) ||
      (step.kind !== 'spawn' && bodiesOf(step).some(mayLeaveRecords)),
  ),
);

/** A sleep between polls holds no record. */
const workOf = ({ cycle, ownsLoop }: Consumer, records: number): Cost =>
  costOf(cycle, LIKELY, records).filter((item) => !ownsLoop || item.perRecord || item.evidence === 'declared');

/** Nothing where no deployment is known, or no time. */
const shutdownOf = perNode(({ consumer }: Assessment): Shutdown | undefined => {
  const { deployment, batch } = consumer;
  const grace = deployment?.grace;
  if (!deployment || grace?.ms === undefined) return undefined;
  const cost = workOf(consumer, batch?.value ?? 1);
  if (cost.length === 0) return undefined;
  const stopping = consumer.stopping?.();
  const isOne = (stopping?.afterRecord ?? false) || (consumer.ownsLoop && mayLeaveRecords(consumer.cycle));
  const preStopMs = Math.min(deployment.preStop?.ms ?? 0, grace.ms);
  const [leftMs, timeoutMs = Infinity] = [grace.ms - preStopMs, stopping?.timeout?.value];
  return {
    deployment,
    grace: { ...grace, ms: grace.ms },
    preStopMs,
    stopping,
    timesOutFirst: timeoutMs < leftMs,
    cost,
    budget: {
      records: isOne ? 1 : (batch?.value ?? 1),
      perRecordMs: perRecordMs(cost),
      fixedMs: fixedMs(cost),
      deadlineMs: Math.min(leftMs, timeoutMs),
      safetyFactor: 1,
    },
    commitsEach: consumer.overrun === REDELIVERED.record,
  };
});

/** The shutdown, where its work outlasts its time. */
export function overlongShutdownOf(assessment: Assessment): Shutdown | undefined {
  const shutdown = shutdownOf(assessment);
  return shutdown && batchMs(shutdown.budget) > shutdown.budget.deadlineMs ? shutdown : undefined;
}
