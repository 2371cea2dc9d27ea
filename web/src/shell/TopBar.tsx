import { FolderOpen } from "lucide-react";
import type { ReactElement } from "react";
import { FileButton } from "./FileButton";
import { KeyHelp } from "./KeyHelp";
import mark from "./mark.svg";
import { type Page, pages } from "./pages";
import { linkTo } from "./route";
import { useShell, useStudio } from "./studio";
import { ThemeSwitch } from "./ThemeSwitch";

const connectionWords = {
  connecting: "Connecting…",
  connected: "Connected",
  lost: "Connection lost. Trying again…",
  taken: "In use in another tab. Click to take it back",
};

export function TopBar({ current }: { current: Page }): ReactElement {
  const studio = useStudio();
  const connection = useShell((state) => state.connection);
  return (
    <header className="shell-bar">
      <span className="shell-brand">
        <img src={mark} alt="" />
        <span>Orrery</span>
      </span>
      <nav aria-label="Pages">
        {pages.map((page) => (
          <a key={page.name} href={linkTo(page.name)} aria-current={page === current ? "page" : undefined}>
            <page.Icon />
            {page.title}
          </a>
        ))}
      </nav>
      <span className="shell-connection" role="status" data-state={connection} title={connectionWords[connection]}>
        <span className={connection === "connected" ? "unseen" : undefined}>{connectionWords[connection]}</span>
      </span>
      <FileButton
        className="button quiet"
        title="Open a pattern, map, graph, model, log or save"
        onFile={(file) => studio.attempt(studio.openFile(file))}
      >
        <FolderOpen />
        Open file
      </FileButton>
      <ThemeSwitch />
      <KeyHelp />
    </header>
  );
}
