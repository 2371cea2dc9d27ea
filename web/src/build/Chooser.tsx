import { Trash2, Undo2, X } from "lucide-react";
import { type JSX, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import type { Engine } from "../live/engine";
import type { LibraryEntry, Template } from "../live/protocol";
import { drafts } from "./desk";
import type { Draft } from "./drafts";

interface ChooserProps {
  engine: Engine;
  /** The ids of the drafts that are in use, and so cannot be deleted. */
  inUse: (string | undefined)[];
  onChoose(draft: Draft): void;
  onClose(): void;
}

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Card({ title, about, onClick }: { title: string; about: string; onClick(): void }): JSX.Element {
  return (
    <button type="button" className="build-card" onClick={onClick}>
      <strong>{title}</strong> <span className="muted">{about}</span>
    </button>
  );
}

/** A dialog of the drafts, templates and built-ins. */
export function Chooser({ engine, inUse, onChoose, onClose }: ChooserProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const all = useStore(drafts.store, (state) => state.all);
  const [templates, setTemplates] = useState<Template[]>([]);
  const [builtIns, setBuiltIns] = useState<LibraryEntry[]>([]);
  const [query, setQuery] = useState("");
  const [deleted, setDeleted] = useState<Draft[]>([]);
  const [failure, setFailure] = useState<Error>();

  useEffect(() => {
    dialog.current?.showModal();
    engine.call("templates", {}).then((result) => setTemplates(result.templates), setFailure);
    engine.call("library", {}).then((result) => setBuiltIns(result.models), setFailure);
  }, [engine]);

  const matches = (...texts: string[]): boolean => texts.join(" ").toLowerCase().includes(query.trim().toLowerCase());
  const choose = (draft: Draft): void => {
    dialog.current?.close();
    onClose();
    onChoose(draft);
  };
  const copy = ({ name }: LibraryEntry): void => {
    engine
      .call("source", { builtin: name })
      .then(({ source }) => choose(drafts.open({ name, source, like: name })), setFailure);
  };
  const remove = (draft: Draft): void => {
    drafts.remove(draft.id);
    setDeleted([draft, ...deleted]);
  };
  const restore = (draft: Draft): void => {
    drafts.put(draft);
    setDeleted(deleted.slice(1));
  };

  const sections = {
    Drafts: all
      .filter((draft) => matches(draft.name))
      .map((draft) => (
        <li key={draft.id}>
          <Card title={draft.name} about={when.format(draft.changed)} onClick={() => choose(draft)} />
          {!inUse.includes(draft.id) && (
            <button
              type="button"
              className="button quiet icon"
              aria-label={`Delete ${draft.name}`}
              onClick={() => remove(draft)}
            >
              <Trash2 />
            </button>
          )}
        </li>
      )),
    Templates: templates
      .filter((t) => matches(t.name, t.title, t.about))
      .map((t) => (
        <li key={t.name}>
          <Card title={t.title} about={t.about} onClick={() => choose(drafts.open(t))} />
        </li>
      )),
    "Built-in models": builtIns
      .filter((model) => matches(model.name, model.title, model.family, model.about))
      .map((model) => (
        <li key={model.name}>
          <Card title={model.title} about={model.about} onClick={() => copy(model)} />
        </li>
      )),
  };
  const shown = Object.entries(sections).filter(([, items]) => items.length > 0);
  const [lastDeleted] = deleted;

  return (
    <dialog ref={dialog} className="build-chooser" aria-label="Open a model" closedby="any" onClose={onClose}>
      <header>
        <input
          type="search"
          className="field"
          aria-label="Search"
          placeholder="Search drafts, templates and built-in models"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        {lastDeleted && (
          <button type="button" className="button" title={lastDeleted.name} onClick={() => restore(lastDeleted)}>
            <Undo2 /> Undo delete
          </button>
        )}
        <button type="button" className="button quiet icon" aria-label="Close" onClick={() => dialog.current?.close()}>
          <X />
        </button>
      </header>
      <div className="build-shelves">
        {failure && <p role="alert">{failure.message}</p>}
        {shown.length === 0 && <p className="muted">Nothing matches.</p>}
        {shown.map(([title, items]) => (
          <section key={title} aria-label={title}>
            <h2>{title}</h2>
            <ul>{items}</ul>
          </section>
        ))}
      </div>
    </dialog>
  );
}
