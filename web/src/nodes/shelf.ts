// Loose and unfinished nodes are in no source, so the browser keeps them across a reload.
import type { Pins } from "./layout";
import type { Graph } from "./protocol";

export interface Shelved {
  graph: Graph;
  pins: Pins;
  /** The function's source, when the two last agreed. */
  text: string;
}

function keyOf(model: string, fn: string): string {
  return `orrery.nodes.1 ${JSON.stringify([model, fn])}`;
}

export function shelve(model: string, fn: string, { graph, pins, text }: Shelved): void {
  try {
    if (graph.some((node) => node.loose || node.problem)) {
      localStorage.setItem(keyOf(model, fn), JSON.stringify({ graph, pins, text }));
    } else {
      localStorage.removeItem(keyOf(model, fn));
    }
  } catch {
    // Storage is full or blocked, which the editor of drafts reports. The page still holds the nodes.
  }
}

export function unshelve(model: string, fn: string): Shelved | undefined {
  try {
    const { graph, pins, text } = JSON.parse(localStorage.getItem(keyOf(model, fn)) ?? "");
    return graph[0].op === "start" && pins ? { graph, pins, text } : undefined;
  } catch {
    return undefined;
  }
}
