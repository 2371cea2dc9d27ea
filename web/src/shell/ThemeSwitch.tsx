import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactElement, useLayoutEffect, useState } from "react";
import { IconButton } from "./IconButton";
import { recall, remember } from "./storage";

const themes = [
  { name: "light", label: "Light theme", Icon: Sun },
  { name: "system", label: "The system's theme", Icon: Monitor },
  { name: "dark", label: "Dark theme", Icon: Moon },
];

export function ThemeSwitch(): ReactElement {
  const [theme, setTheme] = useState(() => recall("theme") ?? "system");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    remember("theme", theme);
  }, [theme]);
  return (
    <fieldset className="shell-segments" aria-label="Theme">
      {themes.map(({ name, label, Icon }) => (
        <IconButton key={name} Icon={Icon} label={label} aria-pressed={name === theme} onClick={() => setTheme(name)} />
      ))}
    </fieldset>
  );
}
