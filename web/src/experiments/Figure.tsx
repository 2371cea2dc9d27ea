import { type MouseEvent, type ReactElement, useCallback, useMemo, useState } from "react";
import { spoken } from "../run/format";
import { drawCurve, drawHeatMap } from "./drawings";
import type { Trial } from "./protocol";
import type { Results } from "./results";

interface FigureProps {
  results: Results;
  metric: string;
  onMetric(name: string): void;
  onOpen(trial: Trial): void;
}

export function Figure({ results, metric, onMetric, onOpen }: FigureProps): ReactElement {
  const { plan } = results;
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  const measure = useCallback((box: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setSize({ width: box.clientWidth, height: box.clientHeight }));
    observer.observe(box);
    return () => observer.disconnect();
  }, []);
  const area = useMemo(
    () => ({ left: 76, right: Math.max(width - 20, 100), top: 8, bottom: Math.max(height - 48, 40) }),
    [width, height],
  );
  const drawing = useMemo(
    () => (plan.axes.length > 1 ? drawHeatMap : drawCurve)(results, plan.metrics.indexOf(metric), area),
    [results, plan, metric, area],
  );
  const [pointer, setPointer] = useState<[number, number]>();
  const placeOf = ({ currentTarget, clientX, clientY }: MouseEvent): [number, number] => {
    const { left, top } = currentTarget.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const hit = pointer && drawing.hit(...pointer);
  const middle = { x: (area.left + area.right) / 2, y: (area.top + area.bottom) / 2 };
  return (
    <figure className="lab-card lab-figure">
      <figcaption>
        <select className="field" aria-label="Metric" value={metric} onChange={(e) => onMetric(e.target.value)}>
          {plan.metrics.map((name) => (
            <option key={name} value={name}>
              {spoken(name)}
            </option>
          ))}
        </select>
        <span className="muted">at the end of each run</span>
        <span className="lab-legend muted">{drawing.legend}</span>
      </figcaption>
      <div ref={measure} className="lab-plot" data-hit={hit !== undefined}>
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: the table offers every run to the keyboard */}
        <svg
          role="img"
          aria-label={`${spoken(metric)} by ${plan.axes.map(({ name }) => spoken(name)).join(" and ")}`}
          onPointerMove={(event) => setPointer(placeOf(event))}
          onPointerLeave={() => setPointer(undefined)}
          onClick={(event) => {
            const clicked = drawing.hit(...placeOf(event));
            if (clicked) {
              onOpen(clicked.trial);
            }
          }}
        >
          {drawing.y.ticks.map(({ at, text }) => (
            <g key={at} transform={`translate(0 ${at})`}>
              {plan.axes.length === 1 && <line x1={area.left} x2={area.right} />}
              <text x={area.left - 8} dy="0.35em" textAnchor="end">
                {text}
              </text>
            </g>
          ))}
          {drawing.x.ticks.map(({ at, text }) => (
            <text key={at} x={at} y={area.bottom + 18} textAnchor="middle">
              {text}
            </text>
          ))}
          <path className="lab-axes" d={`M${area.left} ${area.top}V${area.bottom}H${area.right}`} />
          <text className="lab-title" x={middle.x} y={area.bottom + 38}>
            {spoken(plan.axes[0].name)}
          </text>
          <text className="lab-title" transform={`translate(22 ${middle.y}) rotate(-90)`}>
            {spoken(drawing.yTitle)}
          </text>
          {drawing.marks}
          {hit && <circle className="lab-ring" cx={hit.x} cy={hit.y} r={7} />}
        </svg>
        {hit && (
          <div
            className="lab-tip"
            data-left={hit.x > middle.x}
            data-up={hit.y > middle.y}
            style={{ left: hit.x, top: hit.y }}
          >
            {hit.lines.join("\n")}
            <b>{`Click to open run ${hit.trial.row}`}</b>
          </div>
        )}
      </div>
    </figure>
  );
}
