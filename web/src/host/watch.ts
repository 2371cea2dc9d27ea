import { createStore, type StoreApi } from "zustand";
import type { Engine } from "../live/engine";
import type { Events, RunFrame, RunInfo } from "../live/protocol";

/** All that the page knows of the world: the host's latest word, and nothing made up between two. */
export interface Seen {
  info?: RunInfo;
  frame?: RunFrame;
  lost?: boolean;
  ended?: Events["ended"];
}

export function watch(engine: Engine): StoreApi<Seen> {
  const seen = createStore<Seen>(() => ({}));
  engine.on("hello", ({ runs: [info] }) => {
    document.title = `${info?.title} · Orrery host`;
    seen.setState({ info });
  });
  engine.on("frame", ([frame]) => seen.setState({ frame }));
  engine.on("connected", (up) => seen.setState({ lost: !up }));
  engine.on("ended", (ended) => {
    seen.setState({ ended });
    engine.close();
  });
  return seen;
}
