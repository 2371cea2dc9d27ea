import { type ReactElement, useCallback } from "react";
import { type Entry, gallery, pageOf } from "./api";
import { Cards, dayOf, Tags } from "./Cards";
import { Reason } from "./Dialog";
import { useAnswer } from "./useAnswer";

/** An entry's words, and where it stands among its versions and its kin. */
export function Details({ entry }: { entry: Entry }): ReactElement {
  const { id, content } = entry;
  const { value, error } = useAnswer(useCallback(() => Promise.all([gallery.versions(id), gallery.lineage(id)]), [id]));
  const [{ versions = [] } = {}, { ancestors = [] } = {}] = value ?? [];
  const setting = [
    `seed ${content.seed}`,
    ...Object.entries(content.params ?? {}).map(([name, value]) => `${name} = ${value}`),
    ...Object.entries(content.inputs ?? {}).map(([name, file]) => `${name} from ${file.name}`),
  ];
  return (
    <div className="library gallery gallery-details">
      <h1 dir="auto">{entry.title}</h1>
      <p dir="auto">{entry.description}</p>
      <Tags tags={entry.tags} />
      <p className="muted">Runs with {setting.join(", ")}.</p>
      <Reason error={error} />
      <h2>Versions</h2>
      <ol aria-label="Versions">
        {versions.map(({ version, title, created }) => (
          <li key={version}>
            <a href={pageOf({ id, version })} aria-current={version === entry.version}>
              Version {version}
            </a>
            <bdi>{title}</bdi>
            <span className="muted">{dayOf(created)}</span>
          </li>
        ))}
      </ol>
      {ancestors.length > 0 && (
        <>
          <h2>Forked from</h2>
          <ol aria-label="Forked from">
            {ancestors.map((ancestor) => (
              <li key={ancestor.id}>
                {ancestor.deleted ? (
                  "An entry that has been deleted"
                ) : (
                  <a href={pageOf(ancestor)} dir="auto">
                    {ancestor.title}
                  </a>
                )}
                <span className="muted">version {ancestor.version}</span>
              </li>
            ))}
          </ol>
        </>
      )}
      {entry.forks > 0 && (
        <>
          <h2>Forks</h2>
          <Cards fork_of={id} none="They have been deleted." />
        </>
      )}
    </div>
  );
}
