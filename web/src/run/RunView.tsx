import "./run.css";
import { PencilLine } from "lucide-react";
import { lazy, type ReactElement, useState } from "react";
import type { RunInfo } from "../live/protocol";
import { Boundary } from "../shell/Boundary";
import { linkTo } from "../shell/route";
import { useRuns, useStudio } from "../shell/studio";
import { createStageLink } from "../stage/link";
import { Comparison } from "./Comparison";
import { Controls } from "./Controls";
import { DownloadMenu } from "./DownloadMenu";
import { Pane } from "./Pane";
import { Problem } from "./Problem";
import { useRunKeys } from "./shortcuts";
import { Transport } from "./Transport";

const Charts = lazy(async () => ({ default: (await import("../charts/Charts")).Charts }));

/** The runs with their controls and charts. It is `compact` beside the editor. */
export function RunView({ compact = false }: { compact?: boolean }): ReactElement {
  const generation = useRuns((state) => state.generation);
  const runs = useRuns((state) => state.runs);
  const info = useRuns((state) => state.runs[state.target]);
  const opening = useRuns((state) => state.opening);
  return (
    <div className="run-frame" aria-busy={opening}>
      {info ? <Runs key={generation} runs={runs} info={info} compact={compact} /> : !opening && <NoRun />}
      {opening && <Waiting />}
    </div>
  );
}

function Runs({ runs, info, compact }: { runs: RunInfo[]; info: RunInfo; compact: boolean }): ReactElement {
  const studio = useStudio();
  const [link] = useState(createStageLink);
  const [refusal, setRefusal] = useState<string>();
  useRunKeys(setRefusal);
  const paired = runs.length > 1;
  const metrics = [...new Set(runs.flatMap((run) => run.metrics))];
  const { source, builtin } = info;
  return (
    <div className="run-view" data-paired={paired} data-compact={compact} data-charts={metrics.length > 0}>
      <header className="run-heading">
        <h1>{info.title || "Untitled model"}</h1>
        <p className="muted">{info.about}</p>
        <div className="run-heading-tools">
          {source && !compact && (
            <button
              type="button"
              className="button"
              onClick={() => studio.edit({ source, name: `${builtin ?? "model"}.star`, like: builtin })}
            >
              <PencilLine />
              Edit rules
            </button>
          )}
          <DownloadMenu run={info.run} />
        </div>
      </header>
      <div className="run-theatre">
        <div className="run-panes">
          {runs.map((run, index) => (
            <Pane key={run.run} info={run} link={link} side={paired ? index : undefined} />
          ))}
        </div>
        {paired && <Comparison />}
        <Transport />
      </div>
      {metrics.length > 0 && (
        <section className="run-charts" aria-label="Metrics">
          <Boundary>
            <Charts metrics={metrics} />
          </Boundary>
        </section>
      )}
      <Controls info={info} refusal={refusal} onRefusal={setRefusal} />
    </div>
  );
}

function NoRun(): ReactElement {
  const failure = useRuns((state) => state.failure);
  return (
    <div className="shell-empty" role="alert">
      <h2>The model did not open</h2>
      {failure && <Problem failure={failure} />}
      <a className="button" href={linkTo("library")}>
        Browse the library
      </a>
    </div>
  );
}

function Waiting(): ReactElement {
  const studio = useStudio();
  return (
    <div className="run-waiting" role="status">
      Opening…
      <button type="button" className="button" onClick={() => studio.attempt(studio.bench.interrupt())}>
        Stop
      </button>
    </div>
  );
}
