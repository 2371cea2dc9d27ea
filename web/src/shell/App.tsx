import { lazy, type ReactElement, Suspense, useCallback, useEffect, useState } from "react";
import type { Engine } from "../live/engine";
import type { ModelRef, RunInfo, Status } from "../live/protocol";
import { Stage } from "../stage/Stage";

const Build = lazy(async () => ({ default: (await import("../build/Build")).Build }));

export function App({ engine }: { engine: Engine }): ReactElement {
  const [info, setInfo] = useState<RunInfo>();
  const [status, setStatus] = useState<Status>();
  const [, page, name] = location.hash.split("/");
  const open = useCallback(async (model: ModelRef) => setInfo(await engine.call("open", { model })), [engine]);
  useEffect(() => {
    void open({ builtin: name ?? "boids" });
    return engine.on("frame", (runs) => setStatus(runs.at(-1)?.status));
  }, [engine, open, name]);
  const runs = info ? [info.run] : [];
  return (
    <div style={{ display: "flex", height: "100vh" }}>
      {page === "build" && (
        <div style={{ flex: 1, minWidth: 0 }}>
          <Suspense>
            <Build engine={engine} onRun={open} />
          </Suspense>
        </div>
      )}
      <div style={{ flex: 1, display: "grid", gridTemplateRows: "minmax(0, 1fr) auto" }}>
        <div>{info && <Stage key={info.run} engine={engine} info={info} />}</div>
        <div>
          <button type="button" onClick={() => engine.call("play", { runs, speed: 30 })}>
            Play
          </button>
          <button type="button" onClick={() => engine.call("pause", { runs })}>
            Pause
          </button>
          <span data-testid="step" data-value={status?.step} /> <span data-testid="hash">{status?.hash}</span>
        </div>
      </div>
    </div>
  );
}
