import { ChevronLeft, GitFork, PencilLine, Trash2, Upload } from "lucide-react";
import { type ReactElement, useCallback, useEffect, useState } from "react";
import { Problem } from "../run/Problem";
import { RunView } from "../run/RunView";
import { IconButton } from "../shell/IconButton";
import { linkTo } from "../shell/route";
import { useRuns, useShell, useStudio } from "../shell/studio";
import { type Entry, gallery, linkOf, type Place } from "./api";
import { CopyButton } from "./CopyButton";
import { Details } from "./Details";
import { Dialog, Reason } from "./Dialog";
import { type Mode, Publish } from "./Publish";
import { Replayed } from "./Replayed";
import { useAnswer } from "./useAnswer";
import { useVisit, visit, watchLog } from "./visit";

const tabs = ["Run", "Source", "Details"] as const;

export function EntryPage({ id, version }: Place): ReactElement {
  const { value, error } = useAnswer(useCallback(() => gallery.read({ id, version }), [id, version]));
  if (value) {
    return <Shown entry={value} place={{ id, version }} />;
  }
  return error ? (
    <div className="shell-empty" role="alert">
      <h2>This entry cannot be shown</h2>
      <p className="muted">{error.message}</p>
      <a className="button" href={linkTo("gallery")}>
        Browse the gallery
      </a>
    </div>
  ) : (
    <p className="shell-empty muted">Loading…</p>
  );
}

function Shown({ entry, place }: { entry: Entry; place: Place }): ReactElement {
  const studio = useStudio();
  const [tab, setTab] = useState<(typeof tabs)[number]>("Run");
  const [dialog, setDialog] = useState<Mode | "delete">();
  const started = useShell((state) => state.started);
  useEffect(() => {
    if (started) {
      studio.attempt(visit(studio, entry));
    }
  }, [studio, started, entry]);

  const visited = useVisit((last) => (last?.entry === entry ? last : undefined));
  const running = useRuns(() => visited !== undefined && studio.bench.shows(visited.opening));
  const lost = useRuns((state) => (state.runs.length === 0 ? state.failure : undefined));
  const failure = visited?.failure ?? (visited?.info || !started ? lost : undefined);
  const replayed = visited?.replayed;
  const close = (): void => setDialog(undefined);
  return (
    <div className="gallery-entry">
      <header className="gallery-row">
        <a className="button quiet" href={linkTo("gallery")}>
          <ChevronLeft />
          All entries
        </a>
        <fieldset className="shell-segments" aria-label="View">
          {tabs.map((name) => (
            <button
              key={name}
              type="button"
              className="button quiet"
              aria-pressed={name === tab}
              onClick={() => setTab(name)}
            >
              {name}
            </button>
          ))}
        </fieldset>
        <span className="muted gallery-version">Version {entry.version}</span>
        {entry.has_log && (running || replayed) && (
          <Replayed
            result={replayed}
            onWatch={() => studio.attempt(watchLog(studio, entry).then(() => setTab("Run")))}
          />
        )}
        <CopyButton text={linkOf(studio.site, place)} label="Copy link" />
        <button type="button" className="button" disabled={!running} onClick={() => setDialog("fork")}>
          <GitFork />
          Fork this entry
        </button>
        {entry.mine && (
          <>
            <button type="button" className="button" disabled={!running} onClick={() => setDialog("update")}>
              <Upload />
              Update
            </button>
            <IconButton Icon={Trash2} label="Delete" className="" onClick={() => setDialog("delete")} />
          </>
        )}
      </header>
      {tab === "Run" && (running ? <RunView /> : <NotRunning entry={entry} failure={failure} />)}
      {tab === "Source" && <Source title={entry.title} source={entry.content.source || visited?.info?.source} />}
      {tab === "Details" && <Details entry={entry} />}
      {dialog === "delete" ? (
        <Delete entry={entry} onClose={close} />
      ) : (
        dialog && <Publish mode={dialog} onClose={close} />
      )}
    </div>
  );
}

function NotRunning({ entry, failure }: { entry: Entry; failure?: Error }): ReactElement {
  const studio = useStudio();
  const started = useShell((state) => state.started);
  const opening = useRuns((state) => state.opening);
  const busy = !failure && (opening || !started);
  const act = (): void => studio.attempt(busy ? studio.bench.interrupt() : visit(studio, entry));
  return (
    <div className="shell-empty" role={failure ? "alert" : "status"}>
      <h2 dir="auto">{entry.title}</h2>
      {failure ? (
        <>
          <p className="muted">This model was refused or stopped.</p>
          <Problem failure={failure} />
        </>
      ) : (
        busy && <p className="muted">{started ? "Opening…" : "Loading the engine…"}</p>
      )}
      {started && (
        <button type="button" className="button" onClick={act}>
          {busy ? "Stop" : "Run it again"}
        </button>
      )}
    </div>
  );
}

function Source({ title, source }: { title: string; source?: string }): ReactElement {
  const studio = useStudio();
  if (!source) {
    return <p className="shell-empty muted">This entry has no source.</p>;
  }
  return (
    <div className="gallery-source">
      <div className="gallery-row">
        <span className="muted">
          What runs is the compiled model. This is its source as the author gave it, evaluated only if you edit it.
        </span>
        <button type="button" className="button" onClick={() => studio.edit({ source, name: title })}>
          <PencilLine />
          Edit a copy
        </button>
      </div>
      <pre>{source}</pre>
    </div>
  );
}

function Delete({ entry, onClose }: { entry: Entry; onClose(): void }): ReactElement {
  const studio = useStudio();
  const [error, setError] = useState<Error>();
  const remove = async (): Promise<void> => {
    await gallery.remove(entry.id);
    useVisit.setState(undefined, true);
    studio.say("Deleted.");
    location.replace(linkTo("gallery"));
  };
  return (
    <Dialog title="Delete this entry?" onClose={onClose}>
      <div>
        Every version of <bdi>{entry.title}</bdi> goes, and its link stops working. Forks of it stay.
      </div>
      <Reason error={error} />
      <footer className="gallery-row">
        <span />
        <button type="button" className="button" onClick={onClose}>
          Keep it
        </button>
        <button type="button" className="button primary" onClick={() => remove().catch(setError)}>
          Delete for good
        </button>
      </footer>
    </Dialog>
  );
}
