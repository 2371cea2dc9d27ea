import { CircleAlert, Terminal, TriangleAlert } from "lucide-react";
import type { JSX } from "react";
import type { Diagnostic } from "../live/protocol";
import { isIn } from "./places";

interface ProblemsProps {
  file: string;
  diagnostics: Diagnostic[];
  printed?: string[];
  onReveal(diagnostic: Diagnostic): void;
}

/** The mistakes in a model, each with its fix, and what its top level prints. */
export function Problems({ file, diagnostics, printed, onReveal }: ProblemsProps): JSX.Element {
  const distinct = new Map(diagnostics.map((d) => [`${d.file}:${d.line}:${d.column}:${d.message}`, d]));
  return (
    <ul className="build-problems" aria-label="Problems">
      {[...distinct].map(([key, d]) => (
        <li key={key}>
          <button type="button" className="build-problem" disabled={!isIn(file, d)} onClick={() => onReveal(d)}>
            {d.severity === "error" ? (
              <CircleAlert className="build-error" aria-label="Error" />
            ) : (
              <TriangleAlert className="build-warning" aria-label="Warning" />
            )}
            <span>
              {d.message}
              {d.fix && <span className="build-fix">Fix: {d.fix}</span>}
            </span>
            {d.line > 0 && <span className="muted">{isIn(file, d) ? `line ${d.line}` : `${d.file}:${d.line}`}</span>}
          </button>
        </li>
      ))}
      {printed && (
        <li className="build-problem">
          <Terminal className="muted" aria-label="Printed" />
          <pre>{printed.join("\n")}</pre>
        </li>
      )}
    </ul>
  );
}
