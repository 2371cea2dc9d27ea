import { RotateCcw, Undo2 } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useId, useMemo, useRef, useState } from "react";
import type { ParamInfo, Plain } from "../live/protocol";
import { useStudio } from "../shell/studio";
import { spoken } from "./format";
import { Slider } from "./Slider";
import { nearestStop, sliderStops } from "./stops";
import { TextBox } from "./TextBox";

/** Each change is an intent in the log, so a drag sends one no more often than this. */
const dragGapMs = 200;

export function Param({ param }: { param: ParamInfo }): ReactElement {
  const studio = useStudio();
  const id = useId();
  /** What was asked for, shown until the engine has answered. */
  const [asked, setAsked] = useState<{ value: Plain }>();
  const [refusal, setRefusal] = useState<string>();
  const set = (value: Plain): void => {
    const asking = { value };
    setAsked(asking);
    const verdict = studio.bench.submit({ kind: "param", param: param.name, value: value ?? "inf" });
    studio.attempt(
      verdict
        .then(({ reason }) => setRefusal(reason))
        .finally(() => setAsked((latest) => (latest === asking ? undefined : latest))),
    );
  };
  const [dragged, setDragged] = useState<number>();
  const value = dragged ?? (asked ? asked.value : param.value);
  const { choices, type } = param;
  const name = spoken(param.name);
  const shared = { id, "aria-describedby": `${id}-about` };
  return (
    <div className="run-control" title={param.about}>
      <label htmlFor={id}>{name}</label>
      {param.restarts && <RestartMark />}
      {param.value !== param.default && (
        <button
          type="button"
          className="run-reset"
          aria-label={`Reset ${name}`}
          title={`Back to ${param.default ?? "inf"}`}
          onClick={() => set(param.default)}
        >
          <Undo2 />
        </button>
      )}
      {choices ? (
        <select
          {...shared}
          className="field"
          value={choices.indexOf(value)}
          onChange={(event) => set(choices[Number(event.currentTarget.value)] ?? null)}
        >
          {choices.map((choice, index) => (
            <option key={String(choice)} value={index}>
              {String(choice ?? "inf")}
            </option>
          ))}
        </select>
      ) : type === "bool" ? (
        <input
          {...shared}
          type="checkbox"
          role="switch"
          className="run-switch"
          aria-checked={value === true}
          checked={value === true}
          onChange={(event) => set(event.currentTarget.checked)}
        />
      ) : (
        // The engine reads text as the param's type, and says what is wrong with it.
        <TextBox {...shared} data-type={type} value={String(value ?? "inf")} onCommit={set} />
      )}
      {!choices && (type === "int" || type === "float") && (
        <ParamSlider param={param} value={Number(value ?? Infinity)} onDrag={setDragged} onSet={set} />
      )}
      <small id={`${id}-about`} className="muted">
        {param.about}
      </small>
      {refusal && <small role="alert">{refusal}</small>}
    </div>
  );
}

export function RestartMark(): ReactElement {
  const label = "A change starts the run again";
  return (
    <span className="run-restarts" role="img" aria-label={label} title={label}>
      <RotateCcw />
    </span>
  );
}

interface ParamSliderProps {
  param: ParamInfo;
  value: number;
  onDrag(value?: number): void;
  onSet(value: number): void;
}

/** Sets a param as it is dragged, or if that would restart the run, when it is let go. */
function ParamSlider({ param, value, onDrag, onSet }: ParamSliderProps): ReactElement {
  const stops = useMemo(() => sliderStops(param), [param]);
  const input = useRef<HTMLInputElement>(null);
  const latest = useRef<number>(undefined);
  const lastSent = useRef(0);
  const slide = (index: number): void => {
    const stop = stops[index] ?? value;
    latest.current = stop;
    onDrag(stop);
    if (!param.restarts && performance.now() - lastSent.current > dragGapMs) {
      lastSent.current = performance.now();
      onSet(stop);
    }
  };
  const release = (): void => {
    if (latest.current !== undefined) {
      onSet(latest.current);
      onDrag(undefined);
      latest.current = undefined;
    }
  };
  // React's onChange is the input event. The browser's own comes when the thumb is let go.
  const onNativeChange = useEffectEvent(release);
  useEffect(() => {
    const listening = new AbortController();
    input.current?.addEventListener("change", () => onNativeChange(), { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <Slider
      ref={input}
      aria-label={`${spoken(param.name)} slider`}
      aria-valuetext={String(value)}
      max={stops.length - 1}
      value={nearestStop(stops, value)}
      onSlide={slide}
      onPointerUp={release}
    />
  );
}
