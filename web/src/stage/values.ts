import type { FieldInfo, Plain } from "../live/protocol";

/** A value to read at a glance: a number has about so many digits, but keeps up to nine before its point. */
export function brief(value: Plain, digits: number): string {
  if (typeof value !== "number" || Number.isSafeInteger(value)) {
    return String(value ?? "none");
  }
  const size = Math.abs(value);
  if (size < 1e-3 || size >= 1e9) {
    return Number(value.toPrecision(Math.min(digits, 4))).toExponential();
  }
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** The values that a field can have, if they can be listed. */
export function choicesOf(field: FieldInfo): Plain[] | undefined {
  return field.type === "bool" ? [false, true] : field.choices;
}

/** Reads what was typed for a field. What is not a number stays text, for the engine to refuse with its reason. */
export function parse(field: FieldInfo, text: string): Plain {
  const number = Number(text);
  return field.type === "text" || text.trim() === "" || !Number.isFinite(number) ? text : number;
}
