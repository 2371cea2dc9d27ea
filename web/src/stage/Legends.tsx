import type { ReactElement } from "react";
import type { Legend } from "../live/protocol";
import { brief } from "./values";

const mostKeys = 24;

export function Swatch({ color }: { color: string }): ReactElement {
  return <span className="stage-swatch" style={{ background: color }} data-color={color} />;
}

function Entry({ legend: { title, keys = [], ramp, min, max } }: { legend: Legend }): ReactElement {
  return (
    <li className="stage-legend">
      {title && <span className="muted">{title}</span>}
      {ramp && (
        <span className="stage-key">
          {brief(min, 3)}
          <span
            className="stage-swatch stage-ramp"
            role="img"
            aria-label="to"
            style={{ background: `linear-gradient(to right, ${ramp[0]} 0, ${ramp.join(", ")})` }}
          />
          {brief(max, 3)}
        </span>
      )}
      {keys.slice(0, mostKeys).map(({ label, color }) => (
        <span className="stage-key" key={`${label} ${color}`}>
          <Swatch color={color} />
          {label}
        </span>
      ))}
      {keys.length > mostKeys && <span className="muted">and {keys.length - mostKeys} more</span>}
    </li>
  );
}

/** Shows each legend once, though several drawings may have it. */
export function Legends({ legends }: { legends: Legend[] }): ReactElement {
  const shown = legends.filter(({ keys, ramp }) => keys?.length || ramp?.length);
  const distinct = new Map(shown.map((legend) => [JSON.stringify(legend), legend]));
  return (
    <ul className="stage-legends" aria-label="Legend">
      {[...distinct].map(([key, legend]) => (
        <Entry key={key} legend={legend} />
      ))}
    </ul>
  );
}
