import "./library.css";
import { PencilLine, Search } from "lucide-react";
import { type CSSProperties, type ReactElement, useEffect, useRef, useState } from "react";
import type { LibraryEntry } from "../live/protocol";
import { linkTo } from "../shell/route";
import { useShell, useStudio } from "../shell/studio";
import { shelve } from "./search";
import { Thumbnails } from "./thumbnails";

export function Library(): ReactElement {
  const studio = useStudio();
  const connected = useShell((state) => state.connection === "connected");
  const [models, setModels] = useState<LibraryEntry[]>();
  const [query, setQuery] = useState("");
  const [family, setFamily] = useState<string>();
  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (connected) {
      studio.attempt(studio.engine.call("library", {}).then(({ models }) => setModels(models)));
    }
  }, [studio, connected]);
  useEffect(() => {
    // On a touch screen the focus would raise a keyboard over the models.
    if (matchMedia("(pointer: fine)").matches) {
      search.current?.focus();
    }
  }, []);

  const families = shelve(models ?? [], "").map(([name]) => name);
  const shelves = shelve(models ?? [], query).filter(([name]) => family === undefined || name === family);
  return (
    <div className="library">
      <header>
        <div>
          <h1>Library</h1>
          <p className="muted">{models ? `${models.length} models to watch, change and learn from.` : "Loading…"}</p>
        </div>
        <label className="library-search">
          <Search />
          <input
            ref={search}
            type="search"
            className="field"
            aria-label="Search the library"
            placeholder="Search"
            value={query}
            onChange={(event) => {
              setQuery(event.currentTarget.value);
              setFamily(undefined);
            }}
          />
        </label>
        <fieldset className="library-families" aria-label="Family">
          {[undefined, ...families].map((name) => (
            <button
              key={name ?? ""}
              type="button"
              className="button quiet"
              aria-pressed={name === family}
              onClick={() => setFamily(name)}
            >
              {name ?? "all"}
            </button>
          ))}
        </fieldset>
      </header>
      {shelves.map(([name, shelved]) => (
        <section key={name} style={{ "--count": shelved.length } as CSSProperties}>
          <h2>
            {name} <span className="muted">{shelved.length}</span>
          </h2>
          <ul>
            {shelved.map((model) => (
              <Card key={model.name} {...model} />
            ))}
          </ul>
        </section>
      ))}
      {models && shelves.length === 0 && (
        <p className="shell-empty muted" role="status">
          No model matches “{query}”.
        </p>
      )}
    </div>
  );
}

function Card({ name, title, about, guide }: LibraryEntry): ReactElement {
  const studio = useStudio();
  return (
    <li className="library-card">
      <Thumbnail builtin={name} />
      <h3>
        <a href={linkTo("run", name)} aria-label={`Open ${title}`}>
          {title}
        </a>
      </h3>
      <p>{about}</p>
      <p className="library-guide muted">
        {guide.split("`").map((part, i) => (i % 2 ? <code key={guide.split("`", i).join()}>{part}</code> : part))}
      </p>
      <footer>
        <code className="muted">{name}</code>
        <button
          type="button"
          className="button quiet"
          aria-label={`Edit a copy of ${title}`}
          onClick={() => studio.attempt(studio.editCopy(name))}
        >
          <PencilLine />
          Edit a copy
        </button>
      </footer>
    </li>
  );
}

function Thumbnail({ builtin }: { builtin: string }): ReactElement {
  const thumbnails = Thumbnails.of(useStudio().engine);
  const [url, setUrl] = useState(thumbnails.peek(builtin));
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (url || !frame.current) {
      return;
    }
    let withdraw: (() => void) | undefined;
    const sight = new IntersectionObserver((entries) => {
      withdraw?.();
      withdraw = entries.at(-1)?.isIntersecting ? thumbnails.request(builtin, setUrl) : undefined;
    });
    sight.observe(frame.current);
    return () => {
      sight.disconnect();
      withdraw?.();
    };
  }, [thumbnails, builtin, url]);
  return (
    <div ref={frame} className="library-thumbnail">
      {url && <img src={url} alt="" />}
    </div>
  );
}
