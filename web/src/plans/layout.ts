// Where a graph's nodes and edges go. Layers run from the top down, and one that is too wide wraps: nothing scrolls sideways.
export interface Vertex {
  id: string;
  depends_on: readonly string[];
}

export interface Box {
  id: string;
  x: number;
  y: number;
  row: number;
}

type Point = [x: number, y: number];

interface Edge {
  from: string;
  to: string;
  /** It goes down through these, and bends only between rows. */
  points: Point[];
}

export interface Layout {
  /** In reading order, in which each comes after all that it depends on. */
  boxes: Box[];
  edges: Edge[];
  /** The top and the bottom of each layer that takes several rows. */
  wrapped: [number, number][];
  boxWidth: number;
  height: number;
}

export const BOX_HEIGHT = 86;
const NARROWEST = 176;
const WIDEST = 272;
const GAP = 24;
const LANE = 6;
const MOST_LANES = 6;
const STUB = 8;

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The core has refused any cycle. A dependency that another one implies gets no edge. */
function arrange(vertices: readonly Vertex[]): { layers: string[][]; parents: Map<string, string[]> } {
  const direct = new Map(vertices.map(({ id, depends_on }) => [id, [...new Set(depends_on)]]));
  const known = new Map<string, { depth: number; above: Set<string> }>();
  const visit = (id: string): { depth: number; above: Set<string> } => {
    let found = known.get(id);
    if (!found) {
      const own = direct.get(id) ?? [];
      const depth = Math.max(-1, ...own.map((parent) => visit(parent).depth)) + 1;
      known.set(id, (found = { depth, above: new Set(own.flatMap((parent) => [parent, ...visit(parent).above])) }));
    }
    return found;
  };
  const layers: string[][] = [];
  const parents = new Map<string, string[]>();
  for (const [id, own] of direct) {
    (layers[visit(id).depth] ??= []).push(id);
    parents.set(
      id,
      own.filter((parent) => !own.some((other) => visit(other).above.has(parent))),
    );
  }
  return { layers, parents };
}

/** The columns of a row's nodes, in order and a column apart, each as near to where it is `wanted` as the others let it. */
function spread(wanted: number[], columns: number): number[] {
  const blocks: number[][] = [];
  const centre = (block: number[] = []) => mean(block);
  for (const [index, column] of wanted.entries()) {
    let block = [column - index];
    while (centre(blocks.at(-1)) > centre(block)) block = [...(blocks.pop() ?? []), ...block];
    blocks.push(block);
  }
  const shift = (block: number[]) => Math.max(0, Math.min(Math.round(2 * centre(block)) / 2, columns - wanted.length));
  return blocks.flatMap((block) => block.map(() => shift(block))).map((offset, index) => offset + index);
}

export function layOut(vertices: readonly Vertex[], width: number): Layout {
  const { layers, parents } = arrange(vertices);
  const links = [...parents].flatMap(([to, own]) => own.map((from) => ({ from, to })));
  const margin = Math.min(links.length, MOST_LANES) * LANE;
  const fit = Math.max(1, Math.floor((width - 2 * margin + GAP) / (NARROWEST + GAP)));
  const columns = Math.min(fit, Math.max(...layers.map((layer) => layer.length)));
  // Where only one fits, it takes the whole width, and the edges keep to its left.
  const isList = fit === 1;
  const boxWidth = isList ? width - margin : Math.min(WIDEST, (width - 2 * margin + GAP) / columns - GAP);
  const left = isList ? margin : (width - columns * (boxWidth + GAP) + GAP) / 2;
  const [betweenLayers, withinLayer] = isList ? [40, links.length ? 22 : 8] : [52, links.length ? 32 : GAP];

  const columnOf = new Map<string, number>();
  const boxes: Box[] = [];
  const tops: number[] = [];
  const wrapped: Layout["wrapped"] = [];
  for (const layer of layers) {
    const first = tops.length;
    const wish = (id: string) => {
      const own = parents.get(id) ?? [];
      return own.length ? mean(own.map((parent) => columnOf.get(parent) ?? 0)) : (columns - 1) / 2;
    };
    const ordered = layer.toSorted((a, b) => wish(a) - wish(b));
    for (let start = 0; start < ordered.length; start += columns) {
      const ids = ordered.slice(start, start + columns);
      // The rows of a wrapped layer line up, so that edges can pass between their columns.
      const places = ordered.length > columns ? [...ids.keys()] : spread(ids.map(wish), columns);
      const y = tops.length ? (tops.at(-1) ?? 0) + BOX_HEIGHT + (start ? withinLayer : betweenLayers) : 0;
      for (const [index, id] of ids.entries()) {
        const column = places[index] ?? 0;
        columnOf.set(id, column);
        boxes.push({ id, x: left + column * (boxWidth + GAP), y, row: tops.length });
      }
      tops.push(y);
    }
    if (layer.length > columns) wrapped.push([tops[first] ?? 0, (tops.at(-1) ?? 0) + BOX_HEIGHT]);
  }
  const edges = route(links, boxes, tops, { width, boxWidth, port: isList ? 20 : boxWidth / 2 });
  return { boxes, edges, wrapped, boxWidth, height: (tops.at(-1) ?? 0) + BOX_HEIGHT };
}

/** An edge that passes rows takes a free lane. It shares one only with edges of the same start or the same end. */
function route(
  links: { from: string; to: string }[],
  boxes: Box[],
  tops: number[],
  { width, boxWidth, port }: { width: number; boxWidth: number; port: number },
): Edge[] {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const pairs = links.flatMap(({ from, to }) => {
    const [start, end] = [byId.get(from), byId.get(to)];
    return start && end ? [{ start, end }] : [];
  });
  const grid = Array.from({ length: Math.floor(width / LANE) }, (_, index) => (index + 0.5) * LANE);
  const taken: { x: number; start: Box; end: Box }[] = [];

  function laneOf(start: Box, end: Box): number {
    const passed = boxes.filter(({ row }) => start.row < row && row < end.row);
    const beside = taken.filter((other) => other.start.row < end.row && start.row < other.end.row);
    const [near, far] = [start.x + port, end.x + port];
    const cost = (x: number) => {
      const sharing = beside.filter((other) => Math.abs(other.x - x) < LANE);
      const isClear = (side: "start" | "end", box: Box) => sharing.every((other) => other[side] === box);
      const crowding = !sharing.length
        ? 0
        : isClear("start", start) || isClear("end", end)
          ? -width
          : sharing.length * 3 * width;
      return crowding + Math.abs(x - near) + Math.abs(x - far);
    };
    const free = [far, near, ...grid].filter((x) =>
      passed.every((box) => x < box.x - LANE || x > box.x + boxWidth + LANE),
    );
    const { x } = free
      .map((x) => ({ x, cost: cost(x) }))
      .reduce((best, one) => (one.cost < best.cost ? one : best), { x: 1, cost: Infinity });
    taken.push({ x, start, end });
    return x;
  }

  return pairs
    .toSorted((a, b) => a.end.row - a.start.row - (b.end.row - b.start.row))
    .map(({ start, end }) => {
      const points: Point[] = [[start.x + port, start.y + BOX_HEIGHT]];
      if (end.row > start.row + 1) {
        const x = laneOf(start, end);
        points.push([x, tops[start.row + 1] ?? 0], [x, (tops[end.row - 1] ?? 0) + BOX_HEIGHT]);
      }
      points.push([end.x + port, end.y - STUB], [end.x + port, end.y]);
      return { from: start.id, to: end.id, points };
    });
}

/** An SVG path, which ends in an arrowhead. */
export function pathOf({ points }: Edge): string {
  const steps = points.map(([x, y], index) => {
    const [before, above] = points[index - 1] ?? [];
    if (above === undefined) return `M${x} ${y}`;
    const middle = (above + y) / 2;
    return `C${before} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return `${steps.join("")}m-4 -5l4 4.5l4 -4.5`;
}

/** The node that an arrow key leads to. Left and right keep to the reading order. */
export function neighbour(boxes: Box[], from: Box, key: string): Box | undefined {
  const index = boxes.indexOf(from);
  const nearest = (row: number) =>
    boxes.filter((box) => box.row === row).sort((a, b) => Math.abs(a.x - from.x) - Math.abs(b.x - from.x))[0];
  return {
    ArrowLeft: boxes[index - 1],
    ArrowRight: boxes[index + 1],
    ArrowUp: nearest(from.row - 1),
    ArrowDown: nearest(from.row + 1),
    Home: boxes[0],
    End: boxes.at(-1),
  }[key];
}
