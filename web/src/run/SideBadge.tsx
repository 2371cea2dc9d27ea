import type { ReactElement } from "react";

export function sideName(side: number): string {
  return side === 0 ? "A" : "B";
}

/** Names one of two runs, in the colour of its lines in the charts. */
export function SideBadge({ side }: { side: number }): ReactElement {
  return (
    <span className="run-side" style={{ background: `var(--series-${side + 1})` }}>
      {sideName(side)}
    </span>
  );
}
