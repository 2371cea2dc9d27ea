import type { ReactElement } from "react";
import type { Diagnostic, Failure } from "../live/protocol";

const mostShown = 3;

/** A failure, with the line, a caret and the fix where it has them. */
export function Problem({ failure }: { failure: Failure }): ReactElement {
  const diagnostics = failure.diagnostics?.slice(0, mostShown) ?? [];
  return (
    <div className="run-problem">
      {diagnostics.length === 0 && <p>{failure.message}</p>}
      {diagnostics.map((diagnostic) => (
        <Place key={`${diagnostic.line}:${diagnostic.column}:${diagnostic.message}`} {...diagnostic} />
      ))}
    </div>
  );
}

function Place({ message, file, line, column, excerpt, fix }: Diagnostic): ReactElement {
  const text = excerpt?.split("\n")[0] ?? "";
  const indent = [...text].slice(0, Math.max(column - 1, 0)).map((sign) => (sign === "\t" ? sign : " "));
  return (
    <div>
      <p>
        {message} {line > 0 && <span className="muted">{`${file ? `${file}, ` : ""}line ${line}`}</span>}
      </p>
      {text && (
        <pre>
          {text}
          {column > 0 && <b>{`\n${indent.join("")}^`}</b>}
        </pre>
      )}
      {fix && <p className="muted">Fix: {fix}</p>}
    </div>
  );
}
