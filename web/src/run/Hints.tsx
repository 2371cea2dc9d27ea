import { GitFork, History, MousePointerClick, Upload } from "lucide-react";
import type { ReactElement } from "react";

/** What a newcomer would not guess, for the room that few charts leave. */
export function Hints(): ReactElement {
  return (
    <ul className="run-hints muted">
      <li>
        <MousePointerClick /> Click anything on the stage to inspect and follow it.
      </li>
      <li>
        <History /> Drag the timeline, or click a chart, to go back to any step.
      </li>
      <li>
        <GitFork /> Fork, change a param, and watch both futures side by side.
      </li>
      <li>
        <Upload /> Drop a pattern, map, graph, model or log to open it.
      </li>
    </ul>
  );
}
