import "./charts.css";
import { type ReactElement, useEffect, useRef, useState, useSyncExternalStore } from "react";
import type { Plain } from "../live/protocol";
import { formatValue, spoken } from "../run/format";
import { useRuns, useStudio } from "../shell/studio";
import { mountPlot } from "./plot";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function onTheme(listener: () => void): () => void {
  const chosen = new MutationObserver(listener);
  chosen.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  systemDark.addEventListener("change", listener);
  return () => {
    chosen.disconnect();
    systemDark.removeEventListener("change", listener);
  };
}

/** A small chart of each metric, with a line for each run. */
export function Charts({ metrics }: { metrics: string[] }): ReactElement[] {
  const theme = useSyncExternalStore(onTheme, () => `${document.documentElement.dataset.theme} ${systemDark.matches}`);
  return metrics.map((metric) => <Chart key={`${theme} ${metric}`} metric={metric} />);
}

function Chart({ metric }: { metric: string }): ReactElement {
  const studio = useStudio();
  const host = useRef<HTMLDivElement>(null);
  const runs = useRuns((state) => state.runs);
  const [hovered, onHover] = useState<{ place: string; values: (Plain | undefined)[] }>();
  const sides = runs.length;
  const events = runs[0]?.clock === "events";
  useEffect(() => {
    const onSeek = (step: number): void => studio.attempt(studio.bench.seek(step));
    return host.current
      ? mountPlot(host.current, studio.bench.store, { metric, sides, events, onSeek, onHover })
      : undefined;
  }, [studio, metric, sides, events]);
  return (
    <figure className="chart">
      <figcaption>
        <span>
          {spoken(metric)} {hovered && <small className="muted">at {hovered.place}</small>}
        </span>
        {runs.map(({ run }, side) => (
          <b key={run} style={sides > 1 ? { color: `var(--series-${side + 1})` } : undefined}>
            {hovered ? formatValue(hovered.values[side]) : <Present run={run} metric={metric} />}
          </b>
        ))}
      </figcaption>
      <div ref={host} className="chart-plot" />
    </figure>
  );
}

function Present({ run, metric }: { run: number; metric: string }): string {
  return useRuns((state) => formatValue(state.status[run]?.metrics[metric]));
}
