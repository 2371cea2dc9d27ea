// Statements run down the page, blocks step to the right, and values flow in from the left.
import { find, follow, rootsOf, VALUE, wiresOf } from "./graph";
import type { Graph, GraphNode } from "./protocol";

export interface Point {
  x: number;
  y: number;
}

/** Where a node was put by hand; or for a value that was cut loose, the id of the node to stay beside. */
export type Pins = Record<string, Point | string>;

export interface Size {
  width: number;
  height: number;
}

/** How far from a statement's left edge its way in lies, and how far apart its flows are, in pixels. */
export const SPINE = 18;
export const FLOW_PITCH = 36;

const GAP = { across: 28, down: 10, step: 26, loose: 56 };

/** Below this zoom a tall graph is scrolled, and below the least a wide one. */
const ZOOM = { least: 0.45, legible: 0.85, most: 1.1 };
const MARGIN = 20;

export function around(boxes: (Point & Size)[]): Point & Size {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

/** The view of a box that shows its whole width, and its top or else the height `focus`. */
export function viewOf(box: Point & Size, pane: Size, focus = box.y): Point & { zoom: number } {
  const across = (pane.width - 2 * MARGIN) / box.width;
  const down = (pane.height - 2 * MARGIN) / box.height;
  const zoom = Math.max(ZOOM.least, Math.min(ZOOM.most, across, Math.max(down, ZOOM.legible)));
  const spare = pane.width - box.width * zoom;
  return {
    x: Math.min(spare / 2, spare - MARGIN) - box.x * zoom,
    y: Math.min(MARGIN - box.y * zoom, zoom <= down ? Number.POSITIVE_INFINITY : pane.height / 2 - focus * zoom),
    zoom,
  };
}

/** Pins that keep the values which an edit cuts loose near where they were. */
export function keepNear(before: Graph, after: Graph): Pins {
  const wires = wiresOf(before).filter(({ source }) => source.handle === VALUE);
  function survivorAbove(id: string): string | undefined {
    const parent = wires.find(({ source }) => source.node === id)?.target.node;
    return parent && (find(after, parent)?.id ?? survivorAbove(parent));
  }
  const pairs = rootsOf(after).map(({ id }) => [id, survivorAbove(id)]);
  return Object.fromEntries(pairs.filter(([, beside]) => beside));
}

/** A pinned node stays where it was put, and takes along those that hang from it. */
export function layOut(graph: Graph, sizeOf: (node: GraphNode) => Size, pins: Pins): Map<string, Point> {
  const byId = new Map<string | undefined, GraphNode>(graph.map((node) => [node.id, node]));
  const places = new Map<string, Point>();
  const roots = rootsOf(graph);
  const inputsOf = (node: GraphNode): GraphNode[] => [
    ...(node.ports ?? []).flatMap((port) => byId.get(port.from) ?? []),
    ...roots.filter((root) => pins[root.id] === node.id && !places.has(root.id)),
  ];
  function placeOf({ id }: GraphNode, wanted: Point): Point {
    const pin = pins[id];
    return typeof pin === "object" ? pin : wanted;
  }

  /** Places a node, and its inputs a further `inset` to its left. Returns the height that they take. */
  function tree(node: GraphNode, wanted: Point, inset = 0): number {
    const at = placeOf(node, wanted);
    places.set(node.id, at);
    let y = at.y;
    for (const input of inputsOf(node)) {
      y += tree(input, { x: at.x - inset - GAP.across - sizeOf(input).width, y }) + GAP.down;
    }
    return Math.max(sizeOf(node).height, y - GAP.down - at.y);
  }

  /** Places a run of statements, and returns where the next thing may go. */
  function run(first: GraphNode | undefined, from: Point, inset = 0): number {
    let { x, y } = from;
    for (let node = first; node; node = byId.get(follow(node, "next"))) {
      ({ x, y } = placeOf(node, { x, y }));
      y += tree(node, { x, y }, inset) + GAP.step;
      // The rightmost flow's block comes first, so that no flow crosses a node.
      for (const [i, flow] of [...(node.flows ?? []).entries()].slice(1).reverse()) {
        y = run(byId.get(flow.to), { x: x + i * FLOW_PITCH, y }, inset + i * FLOW_PITCH);
      }
    }
    return y;
  }

  let y = 0;
  const isBeside = (root: GraphNode): number => Number(typeof pins[root.id] === "string");
  for (const root of roots.toSorted((a, b) => isBeside(a) - isBeside(b))) {
    if (places.has(root.id)) {
      continue;
    }
    const end = run(root, { x: root.flows || root.op === "start" ? 0 : -GAP.across - sizeOf(root).width, y });
    y = Math.max(y, end + (root.op === "start" ? GAP.loose - GAP.step : 0));
  }
  return places;
}
