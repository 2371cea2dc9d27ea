import "./shell.css";
import { type ReactElement, useEffect } from "react";
import { Boundary } from "./Boundary";
import { DropZone } from "./DropZone";
import { pagesOf } from "./pages";
import { useItem, usePageName } from "./route";
import { type Studio, StudioContext, useCaption, useRuns } from "./studio";
import { Toasts } from "./Toasts";
import { TopBar } from "./TopBar";

export function App({ studio }: { studio: Studio }): ReactElement {
  const name = usePageName();
  const item = useItem();
  const pages = pagesOf(studio.site);
  const page = pages.find((page) => page.name === name) ?? pages[0];
  const showsRuns = page.showsRuns === "with an item" ? item !== undefined : page.showsRuns;
  useEffect(() => studio.attempt(studio.bench.setHidden(!showsRuns)), [studio, showsRuns]);
  return (
    <StudioContext value={studio}>
      <TabTitle fixed={showsRuns ? undefined : page.title} />
      <TopBar current={page} />
      <main className="shell-page">
        <Boundary key={page.name}>
          <page.View />
        </Boundary>
      </main>
      <Toasts />
      {!studio.site.model && <DropZone />}
    </StudioContext>
  );
}

function TabTitle({ fixed }: { fixed?: string }): null {
  const caption = useCaption();
  const title = useRuns((state) => fixed ?? caption?.title ?? state.runs[0]?.title);
  useEffect(() => {
    document.title = title ? `${title} · Orrery` : "Orrery";
  }, [title]);
  return null;
}
