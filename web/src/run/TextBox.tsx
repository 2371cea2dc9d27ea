import { type ComponentProps, type ReactElement, useState } from "react";

interface TextBoxProps extends ComponentProps<"input"> {
  value: string;
  onCommit(text: string): void;
}

/** Hands over what was typed on Enter or on leaving, and drops it on Escape. */
export function TextBox({ value, onCommit, ...rest }: TextBoxProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const commit = (): void => {
    setTyped(undefined);
    if (typed !== undefined && typed !== value) {
      onCommit(typed);
    }
  };
  return (
    <input
      className="field"
      autoComplete="off"
      spellCheck={false}
      value={typed ?? value}
      onChange={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={({ key }) => (key === "Enter" ? commit() : key === "Escape" && setTyped(undefined))}
      {...rest}
    />
  );
}
