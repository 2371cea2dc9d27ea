import { CircleAlert, Info, X } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import { Problem } from "../run/Problem";
import { IconButton } from "./IconButton";
import { type Toast, useShell, useStudio } from "./studio";

const readingMs = 5000;

export function Toasts(): ReactElement {
  const toasts = useShell((state) => state.toasts);
  return (
    <div className="shell-toasts" aria-live="polite">
      {toasts.map((toast) => (
        <Note key={toast.id} {...toast} />
      ))}
    </div>
  );
}

function Note({ id, text, error }: Toast): ReactElement {
  const studio = useStudio();
  useEffect(() => {
    const timer = error ? undefined : setTimeout(() => studio.dismiss(id), readingMs);
    return () => clearTimeout(timer);
  }, [studio, id, error]);
  return (
    <div className="shell-toast" role={error && "alert"}>
      {error ? <CircleAlert /> : <Info />}
      <Problem failure={error ?? { message: text }} />
      <IconButton Icon={X} label="Dismiss" onClick={() => studio.dismiss(id)} />
    </div>
  );
}
