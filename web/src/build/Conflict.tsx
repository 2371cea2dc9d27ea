import type { JSX } from "react";

interface ConflictProps {
  name: string;
  mine: string;
  disk: string;
  onSettle(keep: "mine" | "disk"): void;
}

/** The numbered lines of a text that the other lacks. */
function linesOnlyIn(text: string, other: string): string {
  const others = new Set(other.split("\n"));
  const own = text
    .split("\n")
    .flatMap((line, i) => (others.has(line) ? [] : [`${String(i + 1).padStart(3)}  ${line}`]));
  return own.join("\n") || "No lines of its own.";
}

export function Conflict({ name, mine, disk, onSettle }: ConflictProps): JSX.Element {
  return (
    <section className="build-banner" role="alert">
      <p>
        <strong>{name} has changed on disk, and you have edits here.</strong> Choose one to go on with. The other is
        kept as a draft.
      </p>
      <div className="build-sides">
        <pre>{linesOnlyIn(mine, disk)}</pre>
        <button type="button" className="button" onClick={() => onSettle("mine")}>
          Keep my edits
        </button>
        <pre>{linesOnlyIn(disk, mine)}</pre>
        <button type="button" className="button" onClick={() => onSettle("disk")}>
          Use the file on disk
        </button>
      </div>
    </section>
  );
}
