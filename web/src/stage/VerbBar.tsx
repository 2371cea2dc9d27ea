import type { ReactElement } from "react";
import { verbKeys } from "./aim";

interface VerbBarProps {
  verbs: string[];
  chosen?: string;
  onChoose(verb: string): void;
}

/** The verbs on offer, of which one says what a click does. */
export function VerbBar({ verbs, chosen, onChoose }: VerbBarProps): ReactElement {
  return (
    <div className="stage-brush stage-verbs">
      <fieldset aria-label="What a click does">
        {verbs.map((verb) => {
          const key = Object.keys(verbKeys).find((each) => verbKeys[each] === verb);
          return (
            <button
              key={verb}
              type="button"
              className="button quiet"
              aria-pressed={verb === chosen}
              aria-keyshortcuts={key}
              onClick={() => onChoose(verb)}
            >
              {key && (
                <span className="keycap" aria-hidden>
                  {key.toUpperCase()}
                </span>
              )}
              {verb}
            </button>
          );
        })}
      </fieldset>
    </div>
  );
}
