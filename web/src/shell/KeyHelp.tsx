import { Keyboard, X } from "lucide-react";
import { type ReactElement, useEffect, useRef } from "react";
import { keyCap, spoken } from "../run/format";
import { shortcuts } from "../run/shortcuts";
import { targetRun } from "../run/workbench";
import { IconButton } from "./IconButton";
import { isSpokenFor } from "./keys";
import { useRuns } from "./studio";

interface Line {
  keys: string[];
  does: string;
}

const others: Line[] = [
  { keys: ["Shift ←", "Shift →"], does: "Ten steps at once" },
  { keys: ["Ctrl Enter"], does: "Run the draft, in Build" },
  { keys: ["?"], does: "Show this" },
];

export function KeyHelp(): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const bindings = useRuns((state) => targetRun(state)?.keys) ?? [];
  useEffect(() => {
    const open = (event: KeyboardEvent): void => {
      if (event.key === "?" && !isSpokenFor(event)) {
        dialog.current?.showModal();
      }
    };
    addEventListener("keydown", open);
    return () => removeEventListener("keydown", open);
  }, []);
  return (
    <>
      <IconButton Icon={Keyboard} label="Keyboard help" shortcut="?" onClick={() => dialog.current?.showModal()} />
      <dialog ref={dialog} className="shell-dialog" aria-label="Keys" closedby="any">
        <header>
          <h2>Keys</h2>
          <IconButton Icon={X} label="Close" onClick={() => dialog.current?.close()} />
        </header>
        <Lines lines={[...shortcuts, ...others]} />
        {bindings.length > 0 && (
          <>
            <h3 className="eyebrow">This model's keys, which come first</h3>
            <Lines lines={bindings.map(({ key, label }) => ({ keys: [key], does: spoken(label) }))} />
          </>
        )}
      </dialog>
    </>
  );
}

function Lines({ lines }: { lines: Line[] }): ReactElement {
  return (
    <dl>
      {lines.map(({ keys, does }) => (
        <div key={does}>
          <dt>{does}</dt>
          <dd>
            {keys.map((key) => (
              <kbd key={key} className="keycap">
                {keyCap(key)}
              </kbd>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
