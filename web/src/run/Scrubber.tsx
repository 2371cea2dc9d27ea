import { type CSSProperties, memo, type ReactElement } from "react";
import { useShallow } from "zustand/react/shallow";
import { useRuns, useStudio } from "../shell/studio";
import { formatValue } from "./format";
import { Slider } from "./Slider";
import { farthest } from "./workbench";

/** A slider over all the steps so far, with marks for intents and for the fork. */
export function Scrubber(): ReactElement {
  const studio = useStudio();
  const runs = useRuns((state) => state.runs);
  const first = useRuns((state) => farthest(state, "first"));
  const reached = useRuns((state) => farthest(state, "reached"));
  const step = useRuns((state) => state.seeking ?? farthest(state, "step"));
  const fork = runs[1]?.fork?.step;
  return (
    <div className="run-scrubber">
      {/* The marks find their places from the span, so a longer run renders none of them again. */}
      <div className="run-track" style={{ "--first": first, "--span": Math.max(reached - first, 1) } as CSSProperties}>
        {runs.map(({ run }, side) => (
          <Intents key={run} run={run} side={side} />
        ))}
        {fork !== undefined && <i className="run-fork-mark" style={at(fork)} />}
        <Slider
          aria-label="Timeline"
          aria-valuetext={`Step ${step} of ${reached}`}
          min={first}
          max={reached}
          value={step}
          onSlide={(to) => studio.attempt(studio.bench.seek(to))}
        />
      </div>
      <span title="The last step reached">{formatValue(reached)}</span>
    </div>
  );
}

const at = (step: number): CSSProperties => ({ "--step": step }) as CSSProperties;

const Intents = memo(function Intents({ run, side }: { run: number; side: number }): ReactElement[] {
  const steps = useRuns(useShallow((state) => state.status[run]?.intents ?? []));
  return steps.map((step) => <i key={step} className="run-intent-mark" data-side={side} style={at(step)} />);
});
