import { ScanSearch } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Difference, RunInfo } from "../live/protocol";
import { useRuns, useStudio } from "../shell/studio";
import { formatValue, spoken } from "./format";
import { SideBadge } from "./SideBadge";

/** What sets two runs apart, and the way to where it first shows. */
export function Comparison(): ReactElement {
  const studio = useStudio();
  const difference = useRuns((state) => state.difference);
  const runs = useRuns((state) => state.runs);
  const [searching, setSearching] = useState(false);
  const search = (): void => {
    setSearching(true);
    studio.attempt(studio.bench.findDifference().finally(() => setSearching(false)));
  };
  return (
    <div className="run-comparison">
      <p role="status" data-testid="difference">
        {difference ? (
          <Finding {...difference} />
        ) : (
          <span className="muted">{searching ? "Comparing…" : changes(runs)}</span>
        )}
      </p>
      <button type="button" className="button" title="Go to the first difference (D)" onClick={search}>
        <ScanSearch />
        First difference
      </button>
    </div>
  );
}

function changes([a, b]: RunInfo[]): string {
  const params = b?.params.filter(({ name, value }) => value !== a?.params.find((p) => p.name === name)?.value) ?? [];
  const list = [
    ...params.map(({ name, value }) => `${spoken(name)} ${value ?? "inf"}`),
    ...(a?.seed === b?.seed ? [] : [`seed ${b?.seed}`]),
    ...(a?.source === b?.source ? [] : ["other rules"]),
  ];
  const origin = `Forked at step ${formatValue(b?.fork?.step ?? 0)}.`;
  return list.length > 0 ? `${origin} B has ${list.join(", ")}.` : `${origin} Change a param or a rule, and play.`;
}

function Finding({ identical, step, afterIntents, kind, id, field, a, b }: Difference): ReactElement {
  if (identical) {
    return <span>The runs are identical up to step {formatValue(step)}.</span>;
  }
  const place = [kind && (id === undefined ? kind : `${kind}[${id}]`), field].filter(Boolean).join(".");
  return (
    <>
      <span>
        They part {afterIntents ? "by an intent after" : "at"} <b>step {formatValue(step)}</b>
        {place && ", in "}
        <code>{place}</code>
      </span>
      {[a, b].map(
        (value, side) =>
          value !== undefined && (
            <span key={side === 0 ? "a" : "b"}>
              <SideBadge side={side} /> <code>{String(value ?? "none")}</code>
            </span>
          ),
      )}
    </>
  );
}
