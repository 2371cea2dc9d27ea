import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactElement, useState } from "react";
import { formatValue, spoken } from "../run/format";
import { IconButton } from "../shell/IconButton";
import type { Trial } from "./protocol";
import type { Results } from "./results";

const pageRows = 100;

interface TrialsProps {
  results: Results;
  metric: string;
  onOpen(trial: Trial): void;
}

export function Trials({ results: { plan, rows }, metric, onOpen }: TrialsProps): ReactElement {
  const [first, setFirst] = useState(0);
  const shown = rows.slice(first, first + pageRows);
  const column = plan.metrics.indexOf(metric);
  return (
    <section className="lab-card lab-trials" aria-label="Runs">
      <div key={first}>
        <table>
          <thead>
            <tr>
              <th>Run</th>
              {plan.axes.map(({ name }) => (
                <th key={name}>{spoken(name)}</th>
              ))}
              <th>Seed</th>
              <th>Steps</th>
              <th>{spoken(metric)}</th>
              <th>Hash</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((trial) => (
              <tr key={trial.row}>
                <th scope="row">
                  <button type="button" className="button quiet" onClick={() => onOpen(trial)}>
                    {`Open run ${trial.row}`}
                  </button>
                </th>
                {plan.axes.map(({ name }, i) => (
                  <td key={name}>{String(trial.params[i] ?? "inf")}</td>
                ))}
                <td>{trial.seed}</td>
                <td>{formatValue(trial.steps)}</td>
                {trial.error ? (
                  <td colSpan={2} className="lab-failed">
                    {trial.error}
                  </td>
                ) : (
                  <>
                    <td>{formatValue(trial.metrics?.[column])}</td>
                    <td>
                      <code>{trial.hash}</code>
                    </td>
                  </>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > pageRows && (
        <footer className="muted">
          {`Runs ${formatValue(first)} to ${formatValue(first + shown.length - 1)}`}
          <IconButton
            Icon={ChevronLeft}
            label="Earlier runs"
            disabled={first === 0}
            onClick={() => setFirst(first - pageRows)}
          />
          <IconButton
            Icon={ChevronRight}
            label="Later runs"
            disabled={first + pageRows >= rows.length}
            onClick={() => setFirst(first + pageRows)}
          />
        </footer>
      )}
    </section>
  );
}
