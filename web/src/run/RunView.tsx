import "./run.css";
import { PencilLine, X } from "lucide-react";
import { lazy, type ReactElement, type ReactNode, useState } from "react";
import { PublishButton } from "../gallery/PublishButton";
import { EngineError } from "../live/engine";
import type { RunInfo } from "../live/protocol";
import { Boundary } from "../shell/Boundary";
import { FileButton } from "../shell/FileButton";
import { IconButton } from "../shell/IconButton";
import { linkTo } from "../shell/route";
import { useCaption, useRuns, useShell, useStudio } from "../shell/studio";
import { createStageLink } from "../stage/link";
import { Comparison } from "./Comparison";
import { Controls } from "./Controls";
import { DownloadMenu } from "./DownloadMenu";
import { readFile } from "./files";
import { Hints } from "./Hints";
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
      {opening ? <Waiting /> : <InputWanted />}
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
  const caption = useCaption();
  const { builtin } = info;
  const source = caption?.source || info.source;
  return (
    <div className="run-view" data-paired={paired} data-compact={compact} data-charts={metrics.length > 0}>
      <header className="run-heading">
        <h1 dir="auto">{caption?.title || info.title || "Untitled model"}</h1>
        <p className="muted" dir="auto">
          {caption?.description || info.about}
        </p>
        <div className="run-heading-tools">
          {source && !compact && !studio.site.model && (
            <button
              type="button"
              className="button"
              onClick={() => studio.edit({ source, name: `${builtin ?? "model"}.star`, like: builtin })}
            >
              <PencilLine />
              Edit rules
            </button>
          )}
          {studio.site.gallery && <PublishButton />}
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
          {metrics.length <= 2 && !studio.site.model && <Hints />}
        </section>
      )}
      <Controls info={info} refusal={refusal} onRefusal={setRefusal} />
    </div>
  );
}

function NoRun(): ReactElement {
  const studio = useStudio();
  const { model } = studio.site;
  const failure = useRuns((state) => state.failure);
  const ended = failure instanceof EngineError && failure.code === "restarted";
  return (
    <div className="shell-empty" role="alert">
      <h2>{ended ? "The model was stopped" : failure ? "The model did not open" : "No model is open"}</h2>
      {failure && <Problem failure={failure} />}
      {model ? (
        <button
          type="button"
          className="button"
          onClick={() => (ended ? studio.attempt(studio.openExported(model)) : location.reload())}
        >
          Try again
        </button>
      ) : (
        <a className="button" href={linkTo("library")}>
          Browse the library
        </a>
      )}
    </div>
  );
}

function InputWanted(): ReactNode {
  const studio = useStudio();
  const lacking = useRuns((state) => state.lacking);
  if (!lacking) {
    return null;
  }
  const { opening, input } = lacking;
  const supply = async (file: File): Promise<void> =>
    studio.bench.open({ ...opening, inputs: { ...opening.inputs, [input]: await readFile(file) } });
  return (
    <div className="run-prompt" role="alert">
      <span>
        The model needs a file for <code>{input}</code>.
      </span>
      <FileButton className="button primary" onFile={(file) => studio.attempt(supply(file))}>
        Choose a file
      </FileButton>
      <IconButton Icon={X} label="Cancel" onClick={() => studio.bench.store.setState({ lacking: undefined })} />
    </div>
  );
}

function Waiting(): ReactElement {
  const studio = useStudio();
  const loading = useShell((state) => state.connection === "connecting") && studio.site.engine === "worker";
  return (
    <div className="run-prompt" role="status">
      {loading ? "Loading the engine…" : "Opening…"}
      <button type="button" className="button" onClick={() => studio.attempt(studio.bench.interrupt())}>
        Stop
      </button>
    </div>
  );
}
