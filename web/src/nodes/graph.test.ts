import { expect, test } from "vitest";
import { attach, connect, find, follow, refusal, remove, type Wire, wireFor, withLoose } from "./graph";
import { keepNear, layOut } from "./layout";
import type { Graph, GraphNode } from "./protocol";

const step = (id: string, to?: string): GraphNode => ({ id, op: "word", flows: [{ name: "next", to }] });

const graph: Graph = [
  { ...step("n0", "n1"), op: "start" },
  {
    id: "n1",
    op: "if",
    ports: [{ name: "test", from: "n2" }],
    flows: [
      { name: "next", to: "n4" },
      { name: "else", to: "n6" },
      { name: "then", to: "n5" },
    ],
  },
  { id: "n2", op: "call", ports: [{ name: "items", from: "n3", accepts: ["list"] }], type: "integer" },
  { id: "n3", op: "each", ports: [{ name: "in" }], type: "list of entity" },
  step("n4"),
  step("n5"),
  step("n6"),
  { id: "n7", op: "value", type: "float", loose: true },
];

function wire(from: string, handle: string, to: string, port: string): Wire {
  return { source: { node: from, handle }, target: { node: to, handle: port } };
}

function run(graph: Graph, id = "n0"): string[] {
  const next = follow(find(graph, id), "next");
  return next ? [next, ...run(graph, next)] : [];
}

test("a wire of the wrong type, of the wrong sort or round a cycle is refused", () => {
  expect(refusal(graph, wire("n3", "value", "n2", "0"))).toBeUndefined();
  expect(refusal(graph, wire("n7", "value", "n2", "0"))).toContain("takes list, not float");
  expect(refusal(graph, wire("n4", "next", "n3", "0"))).toContain("a step follows a step");
  expect(refusal(graph, wire("n2", "value", "n3", "0"))).toContain("cycle");
  expect(refusal(graph, wire("n5", "next", "n1", "entry"))).toContain("cycle");
});

test("putting a statement in or taking one out drops no other from the run", () => {
  expect(run(connect(graph, wire("n0", "next", "n5", "entry")))).toEqual(["n5", "n1", "n4"]);
  expect(run(connect(graph, wire("n0", "next", "n4", "entry")))).toEqual(["n4", "n1"]);
  expect(run(remove(graph, "n1"))).toEqual(["n4"]);
  const before = wireFor(graph, { node: "n4", handle: "entry" }, step("n8"));
  expect(before && run(attach(graph, step("n8"), before))).toEqual(["n1", "n8", "n4"]);
});

test("loose nodes join a fresh graph under ids of their own", () => {
  const ids = withLoose(graph, graph).map((node) => node.id);
  expect(new Set(ids).size).toBe(graph.length + 1);
});

test("a value whose reader is deleted stays beside the statement that it fed", () => {
  const after = remove(graph, "n2");
  const places = layOut(after, () => ({ width: 100, height: 50 }), keepNear(graph, after));
  expect(places.get("n3")?.y).toBe(places.get("n1")?.y);
});

test("the layout overlaps no two nodes", () => {
  const boxes = [...layOut(graph, () => ({ width: 100, height: 50 }), {}).values()];
  expect(boxes).toHaveLength(graph.length);
  for (const a of boxes) {
    expect(boxes.filter((b) => Math.abs(a.x - b.x) < 100 && Math.abs(a.y - b.y) < 50)).toEqual([a]);
  }
});
