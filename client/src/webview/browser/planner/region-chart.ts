// The zones and the consumer's points. The chart is given logarithms, as uPlot's own log scale fails at extremes.
import uPlot from 'uplot';
import { type Budget, verdictOf } from '../../../../../server/src/budget/budget';
import { formatMs } from '../../../../../server/src/budget/format';
import { type Limits, limitsAt, type Region, regionOf, type Setting } from '../../../../../server/src/budget/region';
import { axis, Chart, compact, themed } from '../chart';
import { element } from '../dom';
import { VERDICTS } from './bar';
import { labeller } from './region-labels';

interface Scene {
  budget: Budget;
  today: Budget | null;
  setting: Setting;
  /** The setting's. */
  name: string;
}

const [SAFE, TIGHT, EVICTED] = [themed('--safe'), themed('--tight'), themed('--evicted')];
const [INK, PAPER] = [themed('--vscode-foreground'), themed('--vscode-editor-background')];
const POWERS = [1, 2, 3, 5, 10];

const timeText = (ms: number): string => (ms < 1000 ? `${compact(ms)} ms` : `${compact(ms / 1000)} s`);

export function regionChart(parent: HTMLElement, describe: (limits: Limits) => string): (scene: Scene) => void {
  let shown: (Scene & Region) | undefined;

  function paint(plot: uPlot): void {
    if (!shown) return;
    const { budget, today, setting, limits, leastMs, mostMs } = shown;
    const { ctx, bbox } = plot;
    const [unit, bottom] = [uPlot.pxRatio, bbox.top + bbox.height];
    const xOf = (at: number): number => plot.valToPos(Math.log10(at), 'x', true);
    // A limit may be zero, or far off the chart.
    const yOf = (ms: number): number => plot.valToPos(Math.log10(Math.max(ms, leastMs / 100)), 'y', true);
    const line = (all: Limits[], msOf: (each: Limits) => number): string =>
      all.map((each) => `${xOf(each.at)} ${yOf(msOf(each))}`).join('L');
    const edges = [(): number => 0, (each: Limits) => each.safeMs, (each: Limits) => each.allowedMs, () => mostMs];
    const stroke = (path: string, colour: string, dash: number[]): void => {
      ctx.strokeStyle = colour;
      ctx.setLineDash(dash.map((length) => length * unit));
      ctx.stroke(new Path2D(`M${path}`));
    };

    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.clip();
    ctx.globalAlpha = 0.14;
    edges.reduce((lower, upper, index) => {
      ctx.fillStyle = ([SAFE, TIGHT][index - 1] ?? EVICTED)();
      ctx.fill(new Path2D(`M${line(limits, lower)}L${line(limits.toReversed(), upper)}z`));
      return upper;
    });
    ctx.globalAlpha = 1;
    ctx.lineWidth = 1.5 * unit;
    stroke(
      line(limits, ({ safeMs }) => safeMs),
      TIGHT(),
      [5, 4],
    );
    stroke(
      line(limits, ({ allowedMs }) => allowedMs),
      EVICTED(),
      [],
    );
    if (today && setting === 'records' && today.deadlineMs !== budget.deadlineMs) {
      stroke(
        line(limits, ({ at }) => limitsAt(today, setting, at).allowedMs),
        INK(),
        [1, 4],
      );
    }
    ctx.restore();

    ctx.save();
    const label = labeller(plot);
    const y = yOf(budget.perRecordMs);
    const points: [Budget | null, string][] = [
      [today, 'Today'],
      [budget, today ? 'Proposed' : 'This consumer'],
    ];
    for (const [each, title] of points) {
      if (!each) continue;
      const x = xOf(each[setting]);
      const dot = new Path2D();
      dot.arc(x, y, (each === today ? 5.5 : 4.5) * unit, 0, 2 * Math.PI);
      [ctx.fillStyle, ctx.strokeStyle, ctx.lineWidth] = [each === today ? PAPER() : INK(), INK(), 1.5 * unit];
      ctx.fill(dot);
      ctx.stroke(dot);
      const text = `${title}: ${VERDICTS[verdictOf(each)].word.toLowerCase()}`;
      label(text, [[x, y + (each === today || !today ? -18 : 18) * unit]], true);
    }
    // Each zone is named where it is in sight, and clear of the other words.
    const fromSafest = setting === 'records' ? limits : limits.toReversed();
    const places = (yIn: (each: Limits) => number | false): [number, number][] =>
      fromSafest.flatMap((each): [number, number][] => {
        const at = yIn(each);
        return at && at > bbox.top + 12 * unit && at < bottom - 12 * unit ? [[xOf(each.at), at]] : [];
      });
    const [high, low] = [bbox.top + 16 * unit, bottom - 16 * unit];
    label(
      '✓ Safe',
      places(({ safeMs }) => yOf(safeMs) < low - 8 * unit && low),
    );
    label('✕ Evicted', places(({ allowedMs }) => yOf(allowedMs) > high + 8 * unit && high).reverse());
    const band = places(
      ({ safeMs, allowedMs }) => safeMs < allowedMs && (Math.min(yOf(safeMs), bottom) + yOf(allowedMs)) / 2,
    );
    label(
      '! Tight',
      band.filter(([x]) => x > bbox.left + 30 * unit && x < bbox.left + bbox.width - 30 * unit),
      true,
    );
    ctx.restore();
  }

  const [title, key] = [element('p', { class: 'axis-title' }), element('small', { class: 'quiet' })];
  parent.append(title);
  const chart = new Chart(parent, {
    label: 'The limits of the safe region. The arrow keys move along them.',
    describe: (index) => (shown?.limits[index] ? describe(shown.limits[index]) : ''),
    padding: [8, 24, 0, 0],
    scales: {
      x: { time: false, range: (_, least, most) => [least, most] },
      y: { range: () => [Math.log10(shown?.leastMs ?? 1), Math.log10(shown?.mostMs ?? 10)] },
    },
    axes: [
      axis({
        incrs: POWERS,
        space: 50,
        size: 26,
        values: (_, powers) => powers.map((power) => (shown?.setting === 'records' ? compact : timeText)(10 ** power)),
      }),
      axis({ incrs: POWERS, space: 24, size: 62, values: (_, powers) => powers.map((power) => timeText(10 ** power)) }),
    ],
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    series: [{}, { paths: () => null, points: { show: false } }],
    hooks: { draw: [paint] },
  });
  parent.append(key);

  return (scene) => {
    const { budget, today, setting, name } = scene;
    shown = { ...scene, ...regionOf(budget, today, setting) };
    const { limits } = shown;
    title.textContent = `Time a record (up) against ${name} (across), on log scales`;
    const isMoved = today && setting === 'records' && today.deadlineMs !== budget.deadlineMs;
    key.textContent = isMoved
      ? `The zones are for ${formatMs(budget.deadlineMs)}. The dotted line is today's limit, for ${formatMs(today.deadlineMs)}.`
      : '';
    chart.setData(
      [limits.map(({ at }) => Math.log10(at)), limits.map(() => 0)],
      limits.findIndex(({ at }) => at === budget[setting]),
    );
  };
}
