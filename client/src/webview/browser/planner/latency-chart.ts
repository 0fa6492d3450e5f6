// The distribution, on a logarithmic scale of time, with its landmarks.
import uPlot from 'uplot';
import { formatMs } from '../../../../../server/src/budget/format';
import { type Band, totalOf } from '../../../../../server/src/budget/latency/measurement';
import { countText } from '../../../../../server/src/budget/latency/words';
import { axis, Chart, themed } from '../chart';

export interface Landmark {
  label: string;
  ms: number;
  isLimit?: boolean;
}

interface Bar {
  /** Powers of ten. */
  left: number;
  right: number;
  /** Its share is its area, as buckets differ in width. */
  density: number;
  isOpen: boolean;
  text: string;
}

const LABEL_HEIGHT = 14;
/** In powers of ten: the width of a bar that lacks an edge, and the least of any. */
const [OPEN_WIDTH, LEAST_WIDTH] = [0.3, 0.002];

const rounded = (ms: number): string => formatMs(Number(ms.toPrecision(3)));

function barsOf(bands: readonly Band[], areCounts: boolean): Bar[] {
  const total = totalOf(bands.map(([, , weight]) => weight));
  return bands.map(([from, to, weight]) => {
    const right = to === null ? Math.log10(from || 1) + OPEN_WIDTH : Math.log10(to || 0.001);
    const percent = (100 * weight) / total;
    const span =
      to === null ? `above ${rounded(from)}` : from === to ? rounded(to) : `${rounded(from)} to ${rounded(to)}`;
    const share = `${percent > 0 && percent < 0.001 ? 'under 0.001' : Number(percent.toPrecision(3))}%`;
    const text = `${span}: ${areCounts ? `${countText(weight)} (${share})` : share}`;
    const left = from > 0 ? Math.min(Math.log10(from), right - LEAST_WIDTH) : right - OPEN_WIDTH;
    return { left, right, density: percent / Math.max(right - left, 10 * LEAST_WIDTH), isOpen: to === null, text };
  });
}

/** Round times, as many as have room. */
function ticksOf(plot: uPlot, least: number, most: number): number[] {
  const room = plot.bbox.width / uPlot.pxRatio / (most - least);
  const digits = room > 800 ? [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8] : room > 190 ? [1, 2, 5] : room > 115 ? [1, 3] : [1];
  const powers = Array.from({ length: 20 }, (_, at) => at - 9).filter((power) => power % Math.ceil(55 / room) === 0);
  return powers
    .flatMap((power) => digits.map((digit) => power + Math.log10(digit)))
    .filter((tick) => tick >= least && tick <= most);
}

export function latencyChart(parent: HTMLElement): (bands: Band[], areCounts: boolean, marks: Landmark[]) => void {
  let [bars, landmarks]: [Bar[], Landmark[]] = [[], []];

  function drawBars(plot: uPlot): void {
    const { ctx, bbox } = plot;
    const unit = uPlot.pxRatio;
    ctx.strokeStyle = themed('--line')();
    // Faint enough for the landmarks to show over it.
    ctx.fillStyle = `color-mix(in srgb, ${ctx.strokeStyle} 65%, transparent)`;
    for (const { left, right, density, isOpen } of bars.filter((bar) => bar.density > 0)) {
      const [x, bottom] = [Math.round(plot.valToPos(left, 'x', true)), bbox.top + bbox.height];
      const width = Math.max(2 * unit, Math.round(plot.valToPos(right, 'x', true)) - x - unit);
      // One outlier in a million must still be seen.
      const height = Math.max(3 * unit, bottom - plot.valToPos(density, 'y', true));
      if (isOpen) ctx.strokeRect(x, bottom - height, width, height);
      else ctx.fillRect(x, bottom - height, width, height);
    }
  }

  /** Each label has a line of its own, on the side of its mark that has room. */
  function drawLandmarks(plot: uPlot): void {
    const { ctx, bbox } = plot;
    const unit = uPlot.pxRatio;
    ctx.font = `${11 * unit}px ${themed('--vscode-font-family')()}`;
    ctx.textBaseline = 'top';
    const placed = landmarks.map((mark) => ({ ...mark, x: Math.round(plot.valToPos(Math.log10(mark.ms), 'x', true)) }));
    const fits = ({ label, x }: (typeof placed)[number]): boolean =>
      x + ctx.measureText(label).width + 6 * unit < ctx.canvas.width;
    // In this order no line crosses a label.
    const rows = [...placed.filter(fits), ...placed.filter((mark) => !fits(mark)).reverse()];
    for (const [row, mark] of rows.entries()) {
      const top = (2 + row * LABEL_HEIGHT) * unit;
      ctx.strokeStyle = themed(mark.isLimit ? '--evicted' : '--vscode-foreground')();
      ctx.fillStyle = themed('--vscode-foreground')();
      ctx.lineWidth = (mark.isLimit ? 2 : 1) * unit;
      ctx.setLineDash(mark.isLimit ? [] : [3 * unit, 3 * unit]);
      ctx.stroke(new Path2D(`M${mark.x} ${top}V${bbox.top + bbox.height}`));
      ctx.textAlign = fits(mark) ? 'left' : 'right';
      ctx.fillText(mark.label, mark.x + (fits(mark) ? 5 : -5) * unit, top);
    }
  }

  function draw(plot: uPlot): void {
    plot.ctx.save();
    plot.ctx.lineWidth = uPlot.pxRatio;
    drawBars(plot);
    drawLandmarks(plot);
    plot.ctx.restore();
  }

  function span(): [number, number] {
    const all = [...bars.flatMap(({ left, right }) => [left, right]), ...landmarks.map(({ ms }) => Math.log10(ms))];
    const [least, most] = all.length > 0 ? [Math.min(...all), Math.max(...all)] : [0, 1];
    const margin = Math.max(0.03 * (most - least), 0.15 - (most - least) / 2);
    return [least - margin, most + margin];
  }

  const chart = new Chart(parent, {
    label: 'The share of records by their time. The arrow keys move through it.',
    describe: (index) => bars[index]?.text ?? '',
    padding: [3 * LABEL_HEIGHT + 6, 20, 0, 20],
    scales: { x: { time: false, range: span }, y: { range: (_, __, most) => [0, most || 1] } },
    axes: [
      axis({
        size: 28,
        grid: { show: false },
        splits: (plot, _, least, most) => ticksOf(plot, least, most),
        values: (_, ticks) => ticks.map((tick) => rounded(10 ** tick)),
      }),
      { show: false },
    ],
    series: [{}, { paths: () => null, points: { show: false } }],
    hooks: { draw: [draw] },
  });

  return (bands, areCounts, marks) => {
    bars = barsOf(bands, areCounts);
    landmarks = marks.filter(({ ms }) => ms > 0).sort((a, b) => a.ms - b.ms);
    chart.setData([bars.map(({ left, right }) => (left + right) / 2), bars.map(({ density }) => density)]);
  };
}
