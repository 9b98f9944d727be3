import type { Rate } from '@andon/protocol';
import type { Report } from '../report';
import { effortOf, percent, price, withInterval } from '../wording';
import { markup, type Html } from './html';

const [WIDTH, HEIGHT] = [760, 380];
const PLOT = { left: 56, right: WIDTH - 70, top: 44, bottom: HEIGHT - 52 };
const TICKS = [0, 0.25, 0.5, 0.75, 1];
/** The two series stand side by side, or their intervals would cover each other. */
const APART = 5;
const LABEL = { width: 64, height: 14 };

/** The least of 1, 2, 4 and 8 times a power of ten that holds the value, so that its quarters are round. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value || 1));
  return ([1, 2, 4, 8].find((step) => step * power >= value) ?? 10) * power;
}

const tickLabel = (usd: number): string =>
  usd.toLocaleString('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 6 });

const yOf = (share: number): number => PLOT.bottom - share * (PLOT.bottom - PLOT.top);
const xOf = (share: number): number => PLOT.left + share * (PLOT.right - PLOT.left);

function point(series: 'caught' | 'alarm', x: number, rate: Rate | null, title: string): Html | false {
  if (!rate) return false;
  const y = yOf(rate.value);
  const mark =
    series === 'caught'
      ? markup`<circle cx="${x}" cy="${y}" r="5"/>`
      : markup`<rect x="${x - 4}" y="${y - 4}" width="8" height="8"/>`;
  return markup`<g class="${series}"><title>${title}: ${withInterval(rate)}</title>
    <path d="M${x} ${yOf(rate.low)}V${yOf(rate.high)}"/>${mark}</g>`;
}

/** Catches and false alarms against the cost of one review, with a point for each effort. */
export function chartOf({ efforts }: Report): Html | false {
  const judged = efforts.flatMap(({ runCostUsd, catchRate, ...rest }) =>
    runCostUsd !== null && catchRate ? [{ ...rest, runCostUsd, catchRate }] : [],
  );
  if (judged.length === 0) return false;
  const mostUsd = roundUp(Math.max(...judged.map(({ runCostUsd }) => runCostUsd)));
  const points = judged
    .map((at) => ({ ...at, x: xOf(at.runCostUsd / mostUsd), y: yOf(at.catchRate.value), name: effortOf(at.effort) }))
    .sort((a, b) => a.x - b.x);

  const labels: { x: number; y: number; name: string }[] = [];
  for (const { x, y, name } of points) {
    // The line mostly rises to the right, which leaves the room below it free.
    const down = y < yOf(0.2) ? 1 : -1;
    const label = { x: x + 2 * APART + 2, y: y + 18 * down, name };
    const isCovered = (): boolean =>
      labels.some((other) => Math.abs(other.x - label.x) < LABEL.width && Math.abs(other.y - label.y) < LABEL.height);
    while (isCovered()) label.y += LABEL.height * down;
    labels.push(label);
  }

  const axes = TICKS.map(
    (tick) => markup`<path class="grid" d="M${PLOT.left} ${yOf(tick)}H${PLOT.right}"/>
      <text x="${PLOT.left - 8}" y="${yOf(tick) + 4}" text-anchor="end">${percent(tick)}</text>
      <text x="${xOf(tick)}" y="${PLOT.bottom + 20}" text-anchor="middle">${tickLabel(tick * mostUsd)}</text>`,
  );
  const marks = points.map(({ x, name, runCostUsd, catchRate, falseAlarmRate }) => [
    point('alarm', x + APART, falseAlarmRate, `False alarms at ${name} effort`),
    point('caught', x - APART, catchRate, `Caught at ${name} effort, for ${price(runCostUsd)} a review`),
  ]);
  return markup`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Catches and false alarms against cost. The table above has the same figures.">
    ${axes}
    <text x="${xOf(0.5)}" y="${HEIGHT - 8}" text-anchor="middle">Mean cost of one review</text>
    <g class="caught"><circle cx="${PLOT.left + 5}" cy="14" r="5"/></g><text x="${PLOT.left + 16}" y="18">Defects caught</text>
    <g class="alarm"><rect x="${PLOT.left + 136}" y="10" width="8" height="8"/></g><text x="${PLOT.left + 151}" y="18">Clean twins held back</text>
    <polyline points="${points.map(({ x, y }) => `${x - APART},${y}`).join(' ')}"/>
    ${marks}${labels.map(({ x, y, name }) => markup`<text class="name" x="${x}" y="${y}">${name}</text>`)}
  </svg>`;
}
