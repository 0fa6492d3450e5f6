import uPlot from 'uplot';
import { themed } from '../chart';

type Place = [x: number, y: number];

/** Gives a function that writes words on a chart, at the first of their places that is clear of those before. */
export function labeller({ ctx, bbox }: uPlot): (text: string, places: Place[], isBoxed?: boolean) => void {
  const unit = uPlot.pxRatio;
  const height = 18 * unit;
  const taken: { x: number; y: number; width: number }[] = [];
  Object.assign(ctx, { textAlign: 'center', textBaseline: 'middle' });
  ctx.font = `600 ${12 * unit}px ${themed('--vscode-font-family')() || 'sans-serif'}`;
  return (text, places, isBoxed = false) => {
    const width = ctx.measureText(text).width + 10 * unit;
    const [least, most] = [bbox.left + width / 2 + 4 * unit, bbox.left + bbox.width - width / 2 - 4 * unit];
    const box = places
      .map(([x, y]) => ({ x: Math.max(least, Math.min(most, x)), y, width }))
      .find(({ x, y }) =>
        taken.every((other) => Math.abs(other.y - y) >= height || Math.abs(other.x - x) >= (other.width + width) / 2),
      );
    if (!box) return;
    taken.push(box);
    ctx.fillStyle = themed('--vscode-editor-background')();
    if (isBoxed) ctx.fillRect(box.x - width / 2, box.y - height / 2, width, height);
    ctx.fillStyle = themed('--vscode-foreground')();
    ctx.fillText(text, box.x, box.y);
  };
}
