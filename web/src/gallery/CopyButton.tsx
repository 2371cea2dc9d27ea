import { Copy } from "lucide-react";
import { type ReactElement, useState } from "react";

/** A page served over plain HTTP has no clipboard, so there the text is shown to be copied by hand. */
export function CopyButton({ text, label }: { text: string; label: string }): ReactElement {
  const [outcome, setOutcome] = useState<"copied" | "refused">();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("copied");
    } catch {
      setOutcome("refused");
    }
  };
  if (outcome === "refused") {
    return <input ref={(field) => field?.select()} className="field" aria-label={label} readOnly value={text} />;
  }
  return (
    <button
      type="button"
      className="button"
      onClick={copy}
      onBlur={() => setOutcome((now) => (now === "copied" ? undefined : now))}
    >
      <Copy />
      {outcome ? "Copied" : label}
    </button>
  );
}
