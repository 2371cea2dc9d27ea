import "./shell.css";
import { type ReactElement, useEffect } from "react";
import { Boundary } from "./Boundary";
import { DropZone } from "./DropZone";
import { pages } from "./pages";
import { usePageName } from "./route";
import { type Studio, StudioContext, useRuns } from "./studio";
import { Toasts } from "./Toasts";
import { TopBar } from "./TopBar";

export function App({ studio }: { studio: Studio }): ReactElement {
  const name = usePageName();
  const page = pages.find((page) => page.name === name) ?? pages[0];
  useEffect(() => studio.attempt(studio.bench.setHidden(!page.showsRuns)), [studio, page]);
  return (
    <StudioContext value={studio}>
      <TabTitle fixed={page.showsRuns ? undefined : page.title} />
      <TopBar current={page} />
      <main className="shell-page">
        <Boundary key={page.name}>
          <page.View />
        </Boundary>
      </main>
      <Toasts />
      <DropZone />
    </StudioContext>
  );
}

function TabTitle({ fixed }: { fixed?: string }): null {
  const title = useRuns((state) => fixed ?? state.runs[0]?.title);
  useEffect(() => {
    document.title = title ? `${title} · Orrery` : "Orrery";
  }, [title]);
  return null;
}
