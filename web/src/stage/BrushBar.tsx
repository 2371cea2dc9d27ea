import { type ReactElement, useState } from "react";
import type { FieldInfo, KindInfo, Legend } from "../live/protocol";
import { Swatch } from "./Legends";
import type { Brush } from "./scene";
import { choicesOf, parse } from "./values";

/** A field that can be painted, and the legend of its colours if it is the one shown. */
export interface Target {
  kind: string;
  field: FieldInfo;
  legend?: Legend;
}

/** The shown field comes first. */
export function targetsOf(kind: KindInfo, legend?: Legend): Target[] {
  return kind.fields
    .filter(({ type }) => type !== "ref")
    .toSorted((a, b) => Number(b.name === kind.shown) - Number(a.name === kind.shown))
    .map((field) => ({ kind: kind.name, field, legend: field.name === kind.shown ? legend : undefined }));
}

/** A first choice is mostly the background, so a brush begins with the second. */
export function brushFor({ kind, field, legend }: Target, size: number): Brush {
  const choices = choicesOf(field);
  const strong = field.type === "text" ? "" : Number((legend?.ramp ? legend.max : 1).toPrecision(3));
  return { kind, field: field.name, value: choices?.[1] ?? choices?.[0] ?? strong, size };
}

export function paints(brush: Brush, { kind, field }: Target): boolean {
  return brush.kind === kind && brush.field === field.name;
}

interface BrushBarProps {
  targets: Target[];
  target: Target;
  brush: Brush;
  onChange(brush: Brush): void;
}

function BrushValue({ target: { field, legend }, brush, onChange }: BrushBarProps): ReactElement {
  const [text, setText] = useState(String(brush.value));
  const choices = choicesOf(field);
  if (!choices) {
    return (
      <input
        className="field stage-amount"
        aria-label="Value to paint"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          onChange({ ...brush, value: parse(field, target.value) });
        }}
      />
    );
  }
  const keys = legend?.keys?.length === choices.length ? legend.keys : [];
  return (
    <fieldset aria-label="Value to paint">
      {choices.map((value, i) => (
        <button
          key={String(value)}
          type="button"
          className="button quiet"
          aria-pressed={value === brush.value}
          onClick={() => onChange({ ...brush, value })}
        >
          {keys[i] && <Swatch color={keys[i].color} />}
          {String(value)}
        </button>
      ))}
    </fieldset>
  );
}

export function BrushBar(props: BrushBarProps): ReactElement {
  const { targets, target, brush, onChange } = props;
  const oneKind = targets.every(({ kind }) => kind === brush.kind);
  const nameOf = ({ kind, field }: Target): string => (oneKind ? field.name : `${kind}.${field.name}`);
  return (
    <section className="stage-brush" aria-label="Brush">
      <select
        className="field"
        aria-label="Field to paint"
        value={targets.indexOf(target)}
        onChange={(event) => onChange(brushFor(targets[Number(event.target.value)] ?? target, brush.size))}
      >
        {targets.map((each, i) => (
          <option key={nameOf(each)} value={i}>
            {nameOf(each)}
          </option>
        ))}
      </select>
      <BrushValue key={nameOf(target)} {...props} />
      <label className="stage-size">
        <span className="muted">Size</span>
        <input
          type="range"
          aria-label="Brush size"
          min={1}
          max={40}
          value={brush.size}
          onChange={(event) => onChange({ ...brush, size: event.target.valueAsNumber })}
        />
        <span>{brush.size}</span>
      </label>
    </section>
  );
}
