// ELK as a layout engine for Mermaid 13, which the published plugin does not support.
import ELK, { type ElkExtendedEdge, type ElkNode, type ElkPoint, type ElkShape } from "elkjs/lib/elk-api";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";
import type { LayoutLoader } from "mermaid";

type Engine = Extract<Awaited<ReturnType<LayoutLoader["loader"]>>, (...parameters: never[]) => unknown>;
export type Graph = Parameters<Engine>[0];
export type Layout = ReturnType<Engine>;
type Route = NonNullable<ReturnType<Layout["edges"]["get"]>>;

const DIRECTIONS = { TB: "DOWN", BT: "UP", LR: "RIGHT", RL: "LEFT" };
/** Between a group's title and its content, where lines come in. */
const TITLE_GAP = 16;
const LABELS = { label: "CENTER", startLabel: "TAIL", endLabel: "HEAD" } as const;
const LABEL_KINDS = Object.keys(LABELS) as (keyof typeof LABELS)[];

let elk: InstanceType<typeof ELK> | undefined;

export async function layOut(graph: Graph): Promise<Layout> {
  elk ??= new ELK({ workerUrl });
  return fromElk(graph, await elk.layout(toElk(graph)));
}

function toElk({ direction, nodes, groups, edges, spacing, diagramPadding = 8 }: Graph): ElkNode {
  const spaces = {
    "elk.spacing.nodeNode": `${spacing.node * 0.7}`,
    "elk.spacing.edgeNode": "20",
    "elk.spacing.edgeEdge": "14",
    "elk.spacing.edgeLabel": "8",
    "elk.spacing.nodeSelfLoop": "24",
    "elk.layered.spacing.nodeNodeBetweenLayers": `${spacing.rank * 0.6}`,
    "elk.layered.spacing.edgeNodeBetweenLayers": "20",
    "elk.layered.nodePlacement.bk.fixedAlignment": "BALANCED",
  };
  const [nodesIn, groupsIn] = [Map.groupBy(nodes, (one) => one.parent), Map.groupBy(groups, (one) => one.parent)];
  const childrenOf = (parent?: string): ElkNode[] => [
    ...(nodesIn.get(parent) ?? []).map(({ id, width, height }) => ({ id: `node ${id}`, width, height })),
    ...(groupsIn.get(parent) ?? []).map(({ id, padding: { top, left, bottom, right }, title }) => {
      const [width, height] = [(title?.width ?? 0) + left + right, top + bottom];
      // ELK lays every graph out from left to right, and turns it afterwards, but does not turn a group's least size.
      const least = direction === "TB" || direction === "BT" ? [height, width] : [width, height];
      const layoutOptions = {
        ...spaces,
        "elk.padding": `[top=${top + TITLE_GAP},left=${left},bottom=${bottom},right=${right}]`,
        "elk.nodeSize.constraints": "MINIMUM_SIZE",
        "elk.nodeSize.minimum": `(${least})`,
      };
      const children = childrenOf(id);
      return children.length ? { id: `node ${id}`, children, layoutOptions } : { id: `node ${id}`, width, height };
    }),
  ];
  return {
    id: "root",
    layoutOptions: {
      ...spaces,
      "elk.algorithm": "layered",
      "elk.direction": DIRECTIONS[direction],
      "elk.hierarchyHandling": "INCLUDE_CHILDREN",
      "elk.padding": `[${["top", "left", "bottom", "right"].map((side) => `${side}=${diagramPadding}`)}]`,
      // The first node that the author wrote starts the flow, also in a cycle.
      "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
      "elk.layered.considerModelOrder.strategy": groups.length ? "NONE" : "NODES_AND_EDGES",
      "elk.json.shapeCoords": "ROOT",
      "elk.json.edgeCoords": "ROOT",
    },
    children: childrenOf(),
    edges: edges.map((edge) => ({
      id: `edge ${edge.id}`,
      sources: [`node ${edge.source}`],
      targets: [`node ${edge.target}`],
      labels: LABEL_KINDS.filter((kind) => edge[kind]).map((kind) => ({
        ...edge[kind],
        text: kind,
        layoutOptions: { "elk.edgeLabels.placement": LABELS[kind], "elk.edgeLabels.inline": `${kind === "label"}` },
      })),
    })),
  };
}

function centred({ x = 0, y = 0, width = 0, height = 0 }: ElkShape) {
  return { x: x + width / 2, y: y + height / 2, width, height };
}

/** The side of a box that a line leaves by, going from `end` to `next`. */
function sideOf(end: ElkPoint, next: ElkPoint): Route["ports"]["source"] {
  const [across, down] = [next.x - end.x, next.y - end.y];
  if (Math.abs(across) > Math.abs(down)) return across > 0 ? "right" : "left";
  return down > 0 ? "bottom" : "top";
}

function routeOf({ sections: [section] = [], labels = [] }: ElkExtendedEdge): Route {
  if (!section) throw new Error("ELK gave an edge no route.");
  const { startPoint: start, bendPoints: bends = [], endPoint: end } = section;
  const points = [start, ...bends, end];
  return {
    points: points.map(({ x, y }, index) => {
      const side = sideOf({ x, y }, points[index ? index - 1 : 1] ?? end);
      return { x, y, axis: side === "left" || side === "right" ? "h" : "v" };
    }),
    ports: { source: sideOf(start, bends[0] ?? end), target: sideOf(end, bends.at(-1) ?? start) },
    curve: "rounded",
    ...Object.fromEntries(labels.map((label) => [label.text, centred(label)])),
  };
}

function fromElk({ direction, nodes, groups }: Graph, root: ElkNode): Layout {
  const inside = (node: ElkNode): ElkNode[] => (node.children ?? []).flatMap((child) => [child, ...inside(child)]);
  const shapes = new Map(inside(root).map((shape) => [shape.id, shape]));
  const boxOf = (id: string) => centred(shapes.get(`node ${id}`) ?? {});
  return {
    direction,
    width: root.width ?? 0,
    height: root.height ?? 0,
    nodes: new Map(nodes.map(({ id }) => [id, boxOf(id)])),
    groups: new Map(
      groups.map(({ id, padding, titlePosition }) => {
        const box = boxOf(id);
        const offset = titlePosition?.startsWith("bottom") ? box.height - padding.bottom : padding.top - box.height;
        return [id, { ...box, title: { x: box.x, y: box.y + offset / 2 } }];
      }),
    ),
    edges: new Map((root.edges ?? []).map((edge) => [edge.id.replace("edge ", ""), routeOf(edge)])),
  };
}
