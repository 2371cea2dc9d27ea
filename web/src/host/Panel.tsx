import { Check, Trophy } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { type StoreApi, useStore } from "zustand";
import type { Belief, MindStatus, Status, WorldStatus } from "../live/protocol";
import { formatValue } from "../run/format";
import type { Seen } from "./watch";

interface PanelProps {
  seen: StoreApi<Seen>;
  actor?: string;
  onActor(label: string): void;
}

/** What the step holds, in words. */
export function Panel({ seen, actor, onActor }: PanelProps): ReactElement {
  const { info, frame, lost, ended } = useStore(seen);
  const status = frame?.status;
  const world = status?.world;
  const metrics = Object.entries(status?.metrics ?? {});
  return (
    <aside className="host-panel" aria-label="The step">
      <header>
        <h1>{info?.title ?? "Connecting…"}</h1>
        {info?.about && <p className="muted">{info.about}</p>}
      </header>
      {(ended || lost) && (
        <p className="host-notice" role="alert">
          {ended ? `The host stopped at tick ${ended.step}.` : "The connection is lost. Trying again…"}{" "}
          {ended?.failure?.message}
        </p>
      )}
      <div role="status">
        {status?.goal && (
          <p className="host-goal">
            <Trophy /> Goal reached
          </p>
        )}
      </div>
      {status && <Clock status={status} />}
      {world && actor !== undefined && <Actor world={world} label={actor} onActor={onActor} />}
      {world && (
        <Section title="Last refusal">
          <p data-testid="refusal" aria-live="polite" className={world.refusal ? "host-notice" : "muted"}>
            {world.refusal ? `Tick ${world.refusal.step}: ${world.refusal.reason}` : "None"}
          </p>
        </Section>
      )}
      {world?.minds.map((mind) => (
        <Mind key={mind.body} mind={mind} world={world} />
      ))}
      {world?.partial && <p className="muted">The world has more bodies or beliefs than are listed.</p>}
      {metrics.length > 0 && (
        <Section title="Metrics">
          <dl>
            {metrics.map(([name, value]) => (
              <Fact key={name} name={name}>
                {formatValue(value)}
              </Fact>
            ))}
          </dl>
        </Section>
      )}
    </aside>
  );
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section aria-label={title}>
      <h2 className="eyebrow">{title}</h2>
      {children}
    </section>
  );
}

function Fact({ name, id, children }: { name: string; id?: string; children: string }): ReactElement {
  return (
    <>
      <dt>{name}</dt>
      <dd data-testid={id} data-value={children}>
        {children}
      </dd>
    </>
  );
}

function Clock({ status: { step, hash } }: { status: Status }): ReactElement {
  return (
    <dl>
      <Fact name="Tick" id="step">
        {String(step)}
      </Fact>
      <Fact name="Hash" id="hash">
        {hash}
      </Fact>
    </dl>
  );
}

interface ActorProps {
  world: WorldStatus;
  label: string;
  onActor(label: string): void;
}

function Actor({ world: { actors, bodies }, label, onActor }: ActorProps): ReactElement {
  const { doing, outcome, carrying } = actors.find((each) => each.label === label) ?? {};
  const { zone, pos } = bodies.find((each) => each.label === label) ?? {};
  return (
    <Section title="Actor">
      {actors.length > 1 && (
        <select
          className="field"
          aria-label="The actor that you steer"
          value={label}
          onChange={({ target }) => {
            onActor(target.value);
            target.blur(); // or it would keep the keys of the verbs
          }}
        >
          {actors.map((each) => (
            <option key={each.label}>{each.label}</option>
          ))}
        </select>
      )}
      <dl>
        {actors.length === 1 && <Fact name="Name">{label}</Fact>}
        <Fact name="Zone" id="zone">
          {zone ?? "none"}
        </Fact>
        <Fact name="At" id="at">
          {pos?.map((v) => (Math.round(100 * v) / 100).toFixed(2)).join(", ") ?? ""}
        </Fact>
        <Fact name="Doing" id="doing">
          {doing ?? (outcome && outcome !== "done" ? `nothing (${outcome})` : "nothing")}
        </Fact>
        <Fact name="Carrying" id="carrying">
          {carrying ?? "nothing"}
        </Fact>
      </dl>
    </Section>
  );
}

function sentenceOf({ subject: { body, zone }, key, value }: Belief): string {
  switch (key) {
    case "at":
      return value === null ? `${body} has gone` : `${body} is ${value ? `at ${value}` : "in no zone"}`;
    case "holds":
      return `${body} holds ${value || "nothing"}`;
    case "contains":
      return `${zone} contains ${value}`;
    default:
      return `${body ?? zone} was ${key} at tick ${value}`;
  }
}

function Mind({ mind, world }: { mind: MindStatus; world: WorldStatus }): ReactElement {
  const isFalse = ({ subject, key, value }: Belief): boolean => {
    const [label, believed] = key === "at" ? [subject.body, value] : [value, subject.zone];
    const body = world.bodies.find((each) => each.label === label);
    return (key === "at" || key === "contains") && believed !== null && !!body && (body.zone ?? "") !== believed;
  };
  return (
    <Section title={`The mind of ${mind.body}`}>
      <ul>
        <li className="muted">Sees {mind.sees.join(", ") || "nothing"}</li>
        {mind.goals.map(({ kind, zone, target, met }) => (
          <li key={`${kind} ${zone} ${target}`}>
            Wants to {kind} {zone ?? target}
            {met && <Check aria-label="met" />}
          </li>
        ))}
        {mind.beliefs.map((belief) => (
          <li key={sentenceOf(belief)} title={`${belief.trust}, from episode ${belief.source}`}>
            {sentenceOf(belief)}
            {isFalse(belief) && <b className="host-false">false</b>}
            {belief.confidence < 1 && <span className="muted">{Math.round(100 * belief.confidence)}%</span>}
          </li>
        ))}
      </ul>
    </Section>
  );
}
