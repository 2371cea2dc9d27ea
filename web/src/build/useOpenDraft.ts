import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useStore } from "zustand";
import type { Engine } from "../live/engine";
import type { FollowedFile } from "../live/protocol";
import { drafts, show, useOpenId } from "./desk";
import { type Draft, plainText, type Seed } from "./drafts";
import { type Disk, Follower } from "./follower";

const started = new WeakSet<Seed>();

/** What a person with no drafts starts from: the model that is running, unless it is a stranger's, or else the first template. */
async function firstSeed(engine: Engine): Promise<Seed> {
  const run = (await engine.call("hello", {})).runs.at(-1);
  if (run?.source && !run.sealed) {
    return { name: run.builtin ?? run.title, source: run.source, like: run.builtin };
  }
  return { name: "untitled", source: (await engine.call("templates", {})).templates[0]?.source ?? "" };
}

/**
 * Decides which draft is open: `start`, or else the one that this tab had, the followed file's,
 * the latest, or a first one. `onStale` hears when the run should follow the open draft.
 */
export function useOpenDraft(
  engine: Engine,
  start: Seed | undefined,
  onStale: () => void,
): { draft?: Draft; disk?: Disk; follower: Follower } {
  const follower = useMemo(() => new Follower(engine, drafts), [engine]);
  const disk = useStore(follower.store);
  const id = useOpenId();
  const draft = useStore(drafts.store, ({ all }) => all.find((one) => one.id === id));
  const [greeted, setGreeted] = useState(false);
  const stale = useEffectEvent(onStale);

  useEffect(() => {
    const receive = (file?: FollowedFile): void => {
      if (file && follower.receive(file) && useOpenId.getState() === follower.store.getState()?.id) {
        stale();
      }
    };
    engine
      .call("hello", {})
      .then(({ file }) => receive(file))
      .catch(() => {}) // the next connection says hello by itself
      .finally(() => setGreeted(true));
    const stops = [engine.on("file", receive), engine.on("hello", ({ file }) => receive(file))];
    return () => {
      for (const stop of stops) {
        stop();
      }
    };
  }, [engine, follower]);

  useEffect(() => {
    if (greeted && start && !started.has(start)) {
      started.add(start);
      const file = follower.store.getState();
      const isFile = file && [file.text, drafts.get(file.id)?.source].includes(plainText(start.source));
      show(isFile ? file.id : drafts.open(start).id);
    }
  }, [greeted, start, follower]);

  useEffect(() => {
    const nothingOpen = (): boolean => !drafts.get(useOpenId.getState());
    if (!greeted || draft || !nothingOpen()) {
      return;
    }
    const next = drafts.get(disk?.id) ?? drafts.store.getState().all[0];
    if (next) {
      show(next.id);
      return;
    }
    const attempt = (): void => {
      firstSeed(engine).then(
        (seed) => nothingOpen() && show(drafts.open(seed).id),
        () => {}, // again on the next connection
      );
    };
    attempt();
    return engine.on("hello", attempt);
  }, [engine, greeted, draft, disk]);

  return { draft, disk, follower };
}
