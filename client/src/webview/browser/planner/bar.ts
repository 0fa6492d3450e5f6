import { batchMs, type Budget, type Verdict, verdictOf } from '../../../../../server/src/budget/budget';
import { formatMs } from '../../../../../server/src/budget/format';
import { element, fill } from '../dom';

/** A verdict has a sign and a word as well as a colour. */
export const VERDICTS: Record<Verdict, { sign: string; word: string }> = {
  ok: { sign: '✓', word: 'Safe' },
  tight: { sign: '!', word: 'Tight' },
  violated: { sign: '✕', word: 'Evicted' },
};

export const badge = (verdict: Verdict): HTMLElement =>
  element(
    'span',
    { class: 'verdict', 'data-verdict': verdict },
    element('span', { class: 'sign', 'aria-hidden': 'true' }, VERDICTS[verdict].sign),
    VERDICTS[verdict].word,
  );

export const against = (budget: Budget): string =>
  `${formatMs(batchMs(budget))} against ${formatMs(budget.deadlineMs)}`;

/** A batch's time against its deadline, with the safe limit marked. Returns it, and the function that draws a budget. */
export function budgetBar(): [HTMLElement, (budget: Budget) => void] {
  const [within, over] = [element('div', { class: 'within' }), element('div', { class: 'over' })];
  const [safe, deadline] = [element('div', { class: 'mark safe' }), element('div', { class: 'mark deadline' })];
  const bar = element(
    'div',
    { class: 'bar', role: 'img' },
    element('div', { class: 'track' }, within, over),
    safe,
    deadline,
  );
  const draw = (budget: Budget): void => {
    const [ms, { deadlineMs, safetyFactor }] = [batchMs(budget), budget];
    const share = (part: number): number => (100 * part) / Math.max(1.1 * deadlineMs, ms);
    const mark = (line: HTMLElement, at: number, text: string): void => {
      line.style.left = `${share(at)}%`;
      line.classList.toggle('flipped', share(at) > 50);
      fill(line, element('span', {}, text));
    };
    bar.dataset.verdict = verdictOf(budget);
    bar.ariaLabel = `A full batch: ${against(budget)}`;
    within.style.width = `${share(Math.min(ms, deadlineMs))}%`;
    over.style.width = `${share(Math.max(0, ms - deadlineMs))}%`;
    mark(deadline, deadlineMs, `deadline ${formatMs(deadlineMs)}`);
    mark(safe, deadlineMs / safetyFactor, `safe up to ${formatMs(deadlineMs / safetyFactor)}`);
  };
  return [bar, draw];
}
