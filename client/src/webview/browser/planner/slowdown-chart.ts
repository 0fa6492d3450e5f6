import uPlot from 'uplot';
import type { Moment } from '../../../../../server/src/budget/simulation/group';
import { sampled } from '../../../../../server/src/budget/simulation/simulate';
import { axis, Chart, compact, themed, WHOLE_STEPS } from '../chart';
import { element } from '../dom';
import { counted, countText, spanText, unitOf } from './group';
import type { Run } from './slowdown-inputs';

const POINTS = 200;
const [BEFORE, AFTER] = [themed('--vscode-charts-purple'), themed('--line')];

/** Lag through the spell and after it, with a cross at each eviction. Returns the function that gives it the runs. */
export function slowdownChart(parent: HTMLElement): (runs: Run[]) => void {
  let lines: { title: string; moments: Moment[] }[] = [];
  let [lengthMs, unit, unitMs] = [0, 's', 1000];

  function describe(index: number): string {
    const parts = lines.map(({ title, moments }) => {
      const { lag = 0, evictions = 0 } = moments[index] ?? {};
      return `${title}: lag ${countText(lag)}${evictions > 0 ? `, ${counted(evictions, 'eviction')}` : ''}`;
    });
    return [`After ${spanText(lines[0]?.moments[index]?.at ?? 0)}`, ...parts].join(' · ');
  }

  const xOf = (plot: uPlot, ms: number): number => plot.valToPos(ms / unitMs, 'x', true);

  function shadeSpell(plot: uPlot): void {
    const { ctx, bbox } = plot;
    ctx.save();
    [ctx.fillStyle, ctx.globalAlpha] = [themed('--vscode-foreground')(), 0.09];
    ctx.fillRect(bbox.left, bbox.top, xOf(plot, lengthMs) - bbox.left, bbox.height);
    ctx.restore();
  }

  function markEvictions(plot: uPlot): void {
    const { ctx } = plot;
    const arm = 4 * uPlot.pxRatio;
    const crosses = lines.flatMap(({ moments }) => {
      let lastX = -Infinity;
      return moments.flatMap(({ at, lag, evictions }, index) => {
        const x = xOf(plot, at);
        if (evictions === (moments[index - 1]?.evictions ?? 0) || x < lastX + 2.5 * arm) return [];
        lastX = x;
        const y = plot.valToPos(lag, 'y', true);
        return `M${x - arm} ${y - arm}L${x + arm} ${y + arm}M${x - arm} ${y + arm}L${x + arm} ${y - arm}`;
      });
    });
    ctx.save();
    [ctx.strokeStyle, ctx.lineWidth] = [themed('--evicted')(), arm / 2];
    ctx.setLineDash([]);
    ctx.stroke(new Path2D(crosses.join('')));
    ctx.restore();
  }

  parent.append(element('p', { class: 'axis-title' }, 'Lag over time. The spell is shaded, and ✕ marks evictions.'));
  const chart = new Chart(parent, {
    label: 'Simulated lag over time. The arrow keys move through it.',
    describe,
    padding: [8, 24, 0, 0],
    scales: { x: { time: false }, y: { range: (_, __, most) => [0, Math.max(5, most * 1.08)] } },
    axes: [
      axis({
        space: 70,
        size: 26,
        grid: { show: false },
        values: (_, times) => times.map((at) => `${compact(at)} ${unit}`),
      }),
      axis({ space: 36, incrs: WHOLE_STEPS, values: (_, lags) => lags.map(compact) }),
    ],
    series: [
      {},
      { stroke: BEFORE, width: 2, dash: [6 * uPlot.pxRatio, 3 * uPlot.pxRatio], points: { show: false } },
      { stroke: AFTER, width: 2, points: { show: false } },
    ],
    hooks: { drawClear: [shadeSpell], draw: [markEvictions] },
  });

  return (runs) => {
    lengthMs = runs[0]?.spell.lengthMs ?? 0;
    const endMs = 1.08 * Math.max(...runs.map(({ outcome }) => lengthMs + (outcome.recoveryMs ?? lengthMs)));
    [unit, unitMs] = unitOf(endMs / 2);
    const times = Array.from({ length: POINTS + 1 }, (_, index) => (endMs * index) / POINTS);
    lines = runs.map(({ title, outcome }) => ({ title, moments: sampled(outcome, times) }));
    const lags = [lines.at(-2), lines.at(-1)].map((line) => times.map((_, index) => line?.moments[index]?.lag ?? null));
    chart.setData([times.map((at) => at / unitMs), ...lags], Math.floor((POINTS * lengthMs) / endMs));
  };
}
