import { Gauge, GitFork, Pause, Play, RotateCcw, StepBack, StepForward } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../shell/IconButton";
import { useRuns, useStudio } from "../shell/studio";
import { Scrubber } from "./Scrubber";
import { Slider } from "./Slider";
import { speedLabel, speeds } from "./speed";
import { isPlaying } from "./workbench";

export function Transport(): ReactElement {
  const studio = useStudio();
  const { bench } = studio;
  const playing = useRuns(isPlaying);
  const speed = useRuns((state) => state.speed);
  const paired = useRuns((state) => state.runs.length > 1);
  return (
    <div className="run-transport">
      <div className="run-buttons">
        <IconButton Icon={RotateCcw} label="Restart" shortcut="R" onClick={() => studio.attempt(bench.restart())} />
        <IconButton Icon={StepBack} label="Step back" shortcut="←" onClick={() => studio.attempt(bench.step(-1))} />
        <IconButton
          Icon={playing ? Pause : Play}
          label={playing ? "Pause" : "Play"}
          shortcut="Space"
          className="primary run-play"
          onClick={() => studio.attempt(bench.toggle())}
        />
        <IconButton Icon={StepForward} label="Step" shortcut="→" onClick={() => studio.attempt(bench.step(1))} />
      </div>
      <Scrubber />
      <div className="run-speed" title="Speed ([ and ])">
        <Gauge />
        <Slider
          aria-label="Speed"
          aria-valuetext={speedLabel(speed)}
          max={speeds.length - 1}
          value={speeds.indexOf(speed)}
          onSlide={(index) => studio.attempt(bench.setSpeed(speeds[index] ?? speed))}
        />
        <span>{speedLabel(speed)}</span>
      </div>
      {!paired && (
        <button
          type="button"
          className="button"
          title="Start a second run from this step (F)"
          onClick={() => studio.attempt(bench.fork())}
        >
          <GitFork />
          Fork
        </button>
      )}
    </div>
  );
}
