import { ChevronLeft, ChevronRight, GitFork, Orbit, ScrollText } from "lucide-react";
import { type ReactElement, useCallback, useState } from "react";
import { type Filter, gallery, pageOf, type Summary } from "./api";
import { Reason } from "./Dialog";
import { useAnswer } from "./useAnswer";

const pageSize = 20;

export const dayOf = (time: string): string => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

/** The entries that pass a filter, a page at a time. Give it a new key with a new filter. */
export function Cards({ q, tag, fork_of, mine, none }: Filter & { none: string }): ReactElement {
  /** The cursors of the pages up to this one, but for the first. */
  const [trail, setTrail] = useState<string[]>([]);
  const { value, error } = useAnswer(
    useCallback(() => gallery.list({ q, tag, fork_of, mine }, pageSize, trail.at(-1)), [q, tag, fork_of, mine, trail]),
  );
  const next = value?.next;
  return (
    <>
      <ul className="gallery-cards" aria-busy={!value && !error}>
        {value?.entries.map((entry) => (
          <Card key={entry.id} {...entry} />
        ))}
      </ul>
      {value?.entries.length === 0 && (
        <p className="gallery-none muted" role="status">
          {none}
        </p>
      )}
      {error && (
        <div className="gallery-pager">
          <Reason error={error} />
          <button type="button" className="button" onClick={() => setTrail([...trail])}>
            Try again
          </button>
        </div>
      )}
      {(next || trail.length > 0) && (
        <nav className="gallery-pager" aria-label="Pages of entries">
          <button
            type="button"
            className="button"
            disabled={trail.length === 0}
            onClick={() => setTrail(trail.slice(0, -1))}
          >
            <ChevronLeft />
            Previous
          </button>
          <span className="muted">Page {trail.length + 1}</span>
          <button type="button" className="button" disabled={!next} onClick={() => next && setTrail([...trail, next])}>
            Next
            <ChevronRight />
          </button>
        </nav>
      )}
    </>
  );
}

function Card(entry: Summary): ReactElement {
  const { id, title, description, tags, updated, forks, mine } = entry;
  return (
    <li className="library-card">
      <div className="library-thumbnail">
        {entry.has_thumbnail ? <img src={gallery.thumbnail(entry)} alt="" loading="lazy" /> : <Orbit />}
      </div>
      <h3 dir="auto">
        <a href={pageOf({ id })}>{title}</a>
      </h3>
      <p dir="auto">{description}</p>
      <Tags tags={tags} />
      <footer className="muted">
        <time dateTime={updated}>{dayOf(updated)}</time>
        {mine && <b>Yours</b>}
        {entry.has_log && (
          <span>
            <ScrollText /> Log
          </span>
        )}
        {forks > 0 && (
          <span>
            <GitFork aria-label="Forks" /> {forks}
          </span>
        )}
      </footer>
    </li>
  );
}

export function Tags({ tags }: { tags: string[] }): ReactElement {
  return (
    <div className="gallery-tags">
      {tags.map((tag) => (
        <bdi key={tag}>{tag}</bdi>
      ))}
    </div>
  );
}
