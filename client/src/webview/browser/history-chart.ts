import uPlot from 'uplot';
import type { History } from '../../../../server/src/lag/view';
import { formatCount } from '../../../../server/src/lag/words';
import { axis, Chart, compact, themed, WHOLE_STEPS } from './chart';

const LEAST_SPAN_MS = 30_000;

const DAY_MS = 86_400_000;

const dayTime = (at: number): string =>
  new Date(at).toLocaleString(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

/** With its day, where the time alone could be another day's. */
export const timeText = (at: number, earliest = at): string =>
  Date.now() - earliest > DAY_MS / 2 ? dayTime(at) : new Date(at).toLocaleTimeString();

/** Lag over time, with a dashed line at each change of membership. Returns the function that gives it a history. */
export function historyChart(parent: HTMLElement): (history: History) => void {
  let { samples, events }: History = { samples: [], events: [] };

  function describe(index: number): string {
    const sample = samples[index];
    if (!sample) return '';
    const since = samples[index - 1]?.at ?? -Infinity;
    return [
      timeText(sample.at),
      sample.lag === null ? 'not read' : `lag ${formatCount(sample.lag)}`,
      ...events.filter(({ at }) => at > since && at <= sample.at).map(({ text }) => text),
    ].join(' · ');
  }

  function markEvents(plot: uPlot): void {
    const { ctx, bbox } = plot;
    const unit = uPlot.pxRatio;
    ctx.save();
    ctx.strokeStyle = ctx.fillStyle = themed('--mark')();
    ctx.lineWidth = unit;
    ctx.setLineDash([3 * unit, 4 * unit]);
    for (const x of new Set(events.map(({ at }) => Math.round(plot.valToPos(at, 'x', true))))) {
      if (x < bbox.left - 1) continue;
      ctx.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
      ctx.fill(new Path2D(`M${x} ${bbox.top}l${-4 * unit} ${-6 * unit}h${8 * unit}z`));
    }
    ctx.restore();
  }

  /** A sample between two gaps has no line to be seen by. */
  const loneSamples = (): number[] =>
    samples.flatMap((_, index) => ((samples[index - 1]?.lag ?? samples[index + 1]?.lag ?? null) === null ? index : []));

  const line = themed('--line');
  const chart = new Chart(parent, {
    label: 'Lag over time. The arrow keys move through it.',
    describe,
    ms: 1,
    padding: [12, 36, 0, 0],
    scales: {
      x: { range: (_, first, last) => [first, Math.max(last, first + LEAST_SPAN_MS)] },
      y: { range: (_, __, most) => [0, Math.max(5, most * 1.1)] },
    },
    axes: [
      axis({
        space: 110,
        size: 28,
        grid: { show: false },
        values: (_, times) => times.map((at) => timeText(at, times[0])),
      }),
      axis({ space: 40, incrs: WHOLE_STEPS, values: (_, lags) => lags.map(compact) }),
    ],
    series: [
      {},
      {
        stroke: line,
        width: 2,
        fill: () => `color-mix(in srgb, ${line()} 14%, transparent)`,
        points: { show: false, filter: loneSamples, size: 5, fill: line },
      },
    ],
    hooks: { drawAxes: [markEvents] },
  });

  return (history) => {
    ({ samples, events } = history);
    chart.setData([samples.map(({ at }) => at), samples.map(({ lag }) => lag)]);
  };
}
