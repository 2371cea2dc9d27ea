import { Check, Copy, Trophy, X } from "lucide-react";
import { memo, type ReactElement, type ReactNode, useEffect, useMemo, useState } from "react";
import type { Failure, RunInfo } from "../live/protocol";
import { IconButton } from "../shell/IconButton";
import { useRuns, useStudio } from "../shell/studio";
import type { StageLink } from "../stage/link";
import { Stage } from "../stage/Stage";
import { formatShort, formatValue } from "./format";
import { Problem } from "./Problem";
import { SideBadge, sideName } from "./SideBadge";

interface PaneProps {
  info: RunInfo;
  link: StageLink;
  /** 0 for A and 1 for B, when there are two runs. */
  side?: number;
}

/** One run: its stage, under a line that says where it is. */
export const Pane = memo(function Pane({ info, link, side }: PaneProps): ReactElement {
  const studio = useStudio();
  const difference = useRuns((state) => state.difference);
  const mark = useMemo(
    () => (difference?.kind && difference.id !== undefined ? { kind: difference.kind, id: difference.id } : undefined),
    [difference],
  );
  return (
    <section className="run-pane" aria-label={side === undefined ? "The run" : `Run ${sideName(side)}`}>
      <header>
        {side !== undefined && <SideBadge side={side} />}
        <Clock run={info.run} />
        <Hash run={info.run} />
        {side !== undefined && (
          <IconButton
            Icon={X}
            label={`Close run ${sideName(side)}`}
            onClick={() => studio.attempt(studio.bench.close(info.run))}
          />
        )}
      </header>
      <div className="run-stage">
        <Stage engine={studio.engine} info={info} link={link} mark={mark} />
      </div>
      <Outcome info={info} />
    </section>
  );
});

function Clock({ run }: { run: number }): ReactElement {
  const step = useRuns((state) => state.status[run]?.step);
  const time = useRuns((state) => state.status[run]?.time);
  const rate = useRuns((state) => state.status[run]?.rate ?? 0);
  return (
    <span className="run-clock">
      <span>
        Step{" "}
        <b data-testid="step" data-value={step}>
          {formatValue(step)}
        </b>
      </span>
      {time !== step && time !== 0 && (
        <span>
          Time <b>{time?.toFixed(2)}</b>
        </span>
      )}
      {rate > 0 && <span>{formatShort(Number(rate.toPrecision(2)))} steps/s</span>}
    </span>
  );
}

function Hash({ run }: { run: number }): ReactElement {
  const studio = useStudio();
  const hash = useRuns((state) => state.status[run]?.hash);
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(hash ?? "");
    setCopied(hash);
  };
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(undefined), 1500) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <button
      type="button"
      className="button quiet run-hash"
      title="The hash of the whole state. Click to copy"
      aria-label={copied ? "Copied" : "Copy the hash"}
      onClick={() => studio.attempt(copy())}
    >
      <code data-testid="hash" data-value={hash}>
        {hash}
      </code>
      {copied ? <Check /> : <Copy />}
    </button>
  );
}

const endings: Record<string, string> = {
  stop: "Finished: the model called stop().",
  stop_when: "Finished: the model's stop_when holds.",
  "no events": "Finished: no events are left.",
};

function Outcome({ info: { run, steps, until, actions } }: { info: RunInfo }): ReactNode {
  // As text, because every frame brings a new object.
  const failure = useRuns((state) => JSON.stringify(state.status[run]?.failure));
  const goal = useRuns((state) => state.status[run]?.goal);
  const reason = useRuns((state) => state.status[run]?.stopped);
  const waitsForPlayer = reason === "no events" && actions.length > 0;
  const stopped = reason && !waitsForPlayer && (endings[reason] ?? `Stopped: ${reason}`);
  const atLength = useRuns(
    ({ status: { [run]: now } }) => now && !now.playing && (now.step === steps || now.time === until),
  );
  if (failure) {
    return (
      <div className="run-failure" role="alert">
        <Problem failure={JSON.parse(failure) as Failure} />
      </div>
    );
  }
  return (
    (goal || stopped || atLength) && (
      <p className="run-outcome" role="status" data-goal={goal}>
        {goal && <Trophy />}
        {goal ? "Goal reached" : stopped || "The model's own length ends here. Play to go on."}
      </p>
    )
  );
}
