import * as v from 'valibot';
import { MAX_SETTING } from '../../../server/src/budget/input';
import { parseWindow } from '../../../server/src/text/promql';
import type { FromPlanner } from '../webview/planner-messages';

const amount = v.pipe(v.number(), v.gtValue(0), v.maxValue(MAX_SETTING));
const setting = v.pipe(amount, v.integer());
const window = v.pipe(
  v.string(),
  v.check((text) => parseWindow(text) !== undefined),
);
const measured = v.optional(v.object({ date: v.pipe(v.string(), v.isoDate()), window }));
const Change = v.object({
  records: v.optional(setting),
  deadlineMs: v.optional(setting),
  p99Ms: v.optional(amount),
  measured,
});

export const Message: v.GenericSchema<FromPlanner> = v.variant('type', [
  v.object({ type: v.literal('ready') }),
  v.object({ type: v.literal('reveal'), id: v.string() }),
  v.object({ type: v.literal('preview'), change: Change }),
  v.object({ type: v.literal('apply'), change: Change }),
  v.object({ type: v.literal('fetch'), window }),
  v.object({ type: v.literal('copy'), markdown: v.string() }),
]);

export const SavedState = v.object({ planId: v.nullable(v.string()) });
