import { FolderOpen } from "lucide-react";
import type { ReactElement } from "react";
import { ExportedLog } from "../gallery/ExportedLog";
import { FileButton } from "./FileButton";
import { KeyHelp } from "./KeyHelp";
import mark from "./mark.svg";
import { type Page, pagesOf } from "./pages";
import { linkTo } from "./route";
import { useCaption, useShell, useStudio } from "./studio";
import { ThemeSwitch } from "./ThemeSwitch";

const connectionWords = {
  connecting: "Connecting…",
  connected: "Connected",
  lost: "Connection lost. Trying again…",
  taken: "In use in another tab. Click to take it back",
  failed: "The engine cannot start",
};

export function TopBar({ current }: { current: Page }): ReactElement {
  const studio = useStudio();
  const connection = useShell((state) => state.connection);
  const caption = useCaption();
  const { site } = studio;
  const words =
    connection === "connecting" && site.engine === "worker" ? "Loading the engine…" : connectionWords[connection];
  return (
    <header className="shell-bar">
      <span className="shell-brand">
        <img src={mark} alt="" />
        <span>Orrery</span>
      </span>
      <nav aria-label="Pages">
        {!site.model &&
          pagesOf(site).map((page) => (
            <a key={page.name} href={linkTo(page.name)} aria-current={page === current ? "page" : undefined}>
              <page.Icon />
              {page.title}
            </a>
          ))}
      </nav>
      {caption?.log && <ExportedLog caption={caption} log={caption.log} />}
      <span className="shell-connection" role="status" data-state={connection} title={words}>
        <span className={connection === "connected" ? "unseen" : undefined}>{words}</span>
      </span>
      {!site.model && (
        <FileButton
          className="button quiet"
          title="Open a pattern, map, graph, model, log or save"
          onFile={(file) => studio.attempt(studio.openFile(file))}
        >
          <FolderOpen />
          Open file
        </FileButton>
      )}
      <ThemeSwitch />
      <KeyHelp />
    </header>
  );
}
