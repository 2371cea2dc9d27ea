import { useEffect, useState } from "react";
import type { Engine, EngineError } from "../live/engine";
import type { Plan, Point, Progress, Trial } from "./protocol";

export interface Results extends Progress {
  plan: Plan;
  rows: Trial[];
  points: Point[];
}

/** The engine's experiment as far as it has got. The engine keeps it, so it outlasts a reload. */
export function useResults(engine: Engine, onFailure: (error: Error) => void): Results | undefined {
  const [results, setResults] = useState<Results>();
  useEffect(() => {
    let held: Results | undefined;
    let latest: number | undefined;
    let [stale, reading, mounted] = [false, false, true];

    const read = async (): Promise<void> => {
      const before = held?.experiment === latest ? held : undefined;
      const reply = await engine.call("experiment.read", { experiment: before?.experiment, from: before?.rows.length });
      const plan = reply.plan ?? before?.plan;
      const earlier = before?.points.slice(0, reply.points[0]?.point) ?? [];
      const rows = [...(before?.rows ?? []), ...reply.rows];
      held = plan && { ...reply, plan, rows, points: [...earlier, ...reply.points] };
      latest = Math.max(latest ?? 0, reply.experiment);
      stale ||= rows.length < reply.done;
    };
    // One read is in flight at a time, so a slow page asks less often.
    const refresh = async (): Promise<void> => {
      stale = true;
      if (reading) {
        return;
      }
      reading = true;
      while (stale && mounted) {
        stale = false;
        await read().catch((error: EngineError) => {
          if (error.code === "unknown-experiment") {
            held = undefined;
          } else {
            onFailure(error);
          }
        });
        setResults(held);
      }
      reading = false;
    };

    const subscriptions = [
      engine.on("experiment", ({ experiment }) => {
        latest = Math.max(latest ?? 0, experiment);
        void refresh();
      }),
      // A new engine counts its experiments from 1 again.
      engine.on("hello", () => {
        latest = undefined;
        void refresh();
      }),
    ];
    void refresh();
    return () => {
      mounted = false;
      for (const unsubscribe of subscriptions) {
        unsubscribe();
      }
    };
  }, [engine, onFailure]);
  return results;
}
