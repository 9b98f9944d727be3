import type { RunGraph } from '@andon/protocol';

export const NODE = { width: 104, height: 46 };
const COLUMN = 126;
const ROW = 100;
const MARGIN = 4;
const UNDERPASS = 26;

export interface Place {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  places: Map<string, Place>;
}

/** The way of a run that nothing goes wrong in is the top row. The rest sit below, near what they connect to. */
export function layOut({ nodes, edges }: RunGraph): Layout {
  const places = new Map<string, Place>();
  for (let id = nodes[0]?.id; id !== undefined && !places.has(id);) {
    places.set(id, { x: MARGIN + places.size * COLUMN, y: MARGIN });
    id = edges.find((edge) => edge.from === id && !edge.failing)?.to;
  }

  const lastX = MARGIN + (places.size - 1) * COLUMN;
  const wishOf = (id: string): number => {
    const near = edges.flatMap(({ from, to }) => places.get(from === id ? to : to === id ? from : '')?.x ?? []);
    return near.length > 0 ? near.reduce((sum, x) => sum + x) / near.length : lastX;
  };
  const below = nodes.filter(({ id }) => !places.has(id)).map(({ id }) => ({ id, wish: wishOf(id) }));
  let free = MARGIN;
  for (const { id, wish } of below.toSorted((a, b) => a.wish - b.wish)) {
    const x = Math.max(free, wish);
    places.set(id, { x, y: MARGIN + ROW });
    free = x + COLUMN;
  }
  const width = Math.max(...[...places.values()].map(({ x }) => x)) + NODE.width + MARGIN;
  return { width, height: MARGIN + ROW + NODE.height + UNDERPASS, places };
}

/** An SVG path. An edge leaves on the side that faces its target and arrives in the middle, so few cross. */
export function pathBetween(from: Place, to: Place): string {
  const { width, height } = NODE;
  if (from.y === to.y && Math.abs(from.x - to.x) < COLUMN + width) {
    const [start, end] = from.x < to.x ? [from.x + width, to.x] : [from.x, to.x + width];
    return `M${start} ${from.y + height / 2}H${end}`;
  }
  const [startX, endX] = [from.x + width * (to.x < from.x ? 0.2 : 0.8), to.x + width / 2];
  const startY = from.y > to.y ? from.y : from.y + height;
  const endY = from.y < to.y ? to.y : to.y + height;
  const bend = from.y === to.y ? startY + UNDERPASS * 1.2 : (startY + endY) / 2;
  return `M${startX} ${startY}C${startX} ${bend} ${endX} ${bend} ${endX} ${endY}`;
}
