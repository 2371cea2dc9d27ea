import "./gallery.css";
import { type ReactElement, useCallback } from "react";
import { type Caption, useStudio } from "../shell/studio";
import { Replayed } from "./Replayed";
import { useAnswer } from "./useAnswer";

/** Checks the log that came with an exported model, against the run that has just opened. */
export function ExportedLog({ caption, log }: { caption: Caption; log: string }): ReactElement {
  const studio = useStudio();
  const { value, error } = useAnswer(
    useCallback(() => studio.engine.call("verify", { run: studio.bench.state.runs[0]?.run ?? 0, log }), [studio, log]),
  );
  const watch = (): Promise<void> => studio.openShared({ model: { file: { name: "run.log", content: log } } }, caption);
  return <Replayed result={value ?? error} onWatch={() => studio.attempt(watch())} />;
}
