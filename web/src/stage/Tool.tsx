import type { ReactElement } from "react";

interface ToolProps {
  label: string;
  icon: ReactElement;
  pressed?: boolean;
  disabled?: boolean;
  onClick(): void;
}

export function Tool({ label, icon, pressed, ...rest }: ToolProps): ReactElement {
  return (
    <button
      type="button"
      className="button quiet icon"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      {...rest}
    >
      {icon}
    </button>
  );
}
