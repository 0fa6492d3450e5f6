// A uPlot chart in the editor's colours, which fits its place and can be read with the keyboard.
import uPlot from 'uplot';
import { element } from './dom';

/** VS Code sets the theme's variables on the root element. */
const onTheme = (change: () => void): void =>
  new MutationObserver(change).observe(document.documentElement, { attributes: true });

/** Reading a style in the middle of an update would make the browser work out the whole page's. */
const theme = new Map<string, string>();
onTheme(() => theme.clear());

/** A CSS variable's value. uPlot asks at each drawing, so a change of theme needs only a redraw. */
export const themed = (variable: string) => (): string => {
  const value = theme.get(variable) ?? getComputedStyle(document.body).getPropertyValue(variable).trim();
  theme.set(variable, value);
  return value;
};

export const WHOLE_STEPS = Array.from({ length: 40 }, (_, power) => [1, 2, 5].map((n) => n * 10 ** power)).flat();

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });

/** A number short enough for an axis: `1.5K`. */
export const compact = (value: number): string =>
  value >= 1e15 || (value > 0 && value < 0.001) ? value.toExponential(value < 1 ? 0 : 1) : COMPACT.format(value);

export const axis = (options: uPlot.Axis): uPlot.Axis => ({
  stroke: themed('--quiet'),
  font: `11px ${themed('--vscode-font-family')()}`,
  grid: { stroke: themed('--rule'), width: 1 },
  ticks: { show: false },
  ...options,
});

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

interface ChartOptions extends Omit<uPlot.Options, 'width' | 'height'> {
  /** The chart's name for a screen reader. */
  label: string;
  /** A point in words, shown below the chart. */
  describe: (index: number) => string;
}

export class Chart {
  /** To a screen reader it is a slider over the points. */
  readonly #area: HTMLElement;
  readonly #readout = element('figcaption');
  readonly #plot: uPlot;
  readonly #describe: ChartOptions['describe'];
  /** The x of the point that the keyboard is on, which new data must not move. */
  #held: number | undefined;
  #resting: number | undefined;
  #next: uPlot.AlignedData | undefined;

  constructor(parent: HTMLElement, { label, describe, ...options }: ChartOptions) {
    this.#describe = describe;
    this.#area = element('div', { class: 'plot', tabindex: '0', role: 'slider', 'aria-label': label });
    parent.append(element('figure', { class: 'chart' }, this.#area, this.#readout));
    const size = (): { width: number; height: number } => ({
      width: this.#area.clientWidth,
      height: this.#area.clientHeight,
    });
    this.#plot = new uPlot(
      {
        ...size(),
        legend: { show: false },
        cursor: { y: false, drag: { x: false, y: false } },
        plugins: [{ hooks: { setCursor: (plot) => this.#tell(plot) } }],
        ...options,
      },
      undefined,
      this.#area,
    );
    new ResizeObserver(() => this.#plot.setSize(size())).observe(this.#area);
    onTheme(() => this.#plot.redraw(false, true));
    this.#area.addEventListener('keydown', (event) => this.#move(event));
    for (const type of ['blur', 'mousemove']) this.#area.addEventListener(type, () => (this.#held = undefined));
  }

  /** `resting` is the index of the point that is told until another is chosen. By default it is the last. */
  setData(data: uPlot.AlignedData, resting?: number): void {
    this.#resting = resting;
    // Text on a canvas needs the page's styles, so it is drawn once, after the rest of an update.
    if (!this.#next) queueMicrotask(() => this.#draw());
    this.#next = data;
  }

  #draw(): void {
    const data = this.#next;
    this.#next = undefined;
    if (data) this.#plot.batch(() => this.#plot.setData(data));
    if (this.#held !== undefined) this.#pointAt(this.#held);
    this.#tell(this.#plot);
  }

  #move(event: KeyboardEvent): void {
    const [xs] = this.#plot.data;
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    this.#held =
      xs[Math.max(0, Math.min(xs.length - 1, (this.#plot.cursor.idx ?? this.#resting ?? xs.length - 1) + step))];
    if (this.#held !== undefined) this.#pointAt(this.#held);
  }

  #pointAt(x: number): void {
    this.#plot.setCursor({ left: Math.max(0, this.#plot.valToPos(x, 'x')), top: 0 });
  }

  /** The point under the cursor, or else the resting one. */
  #tell({ cursor, data: [xs] }: uPlot): void {
    const last = xs.length - 1;
    const index = Math.min(cursor.idx ?? this.#resting ?? last, last);
    const text = index < 0 ? '' : this.#describe(index);
    this.#readout.textContent = text;
    Object.assign(this.#area, { ariaValueMin: 0, ariaValueMax: last, ariaValueNow: index, ariaValueText: text });
  }
}
