import type { Plain } from "../live/protocol";

const whole = new Intl.NumberFormat("en");
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** A value to read at a glance. Whole numbers stay exact. */
export function formatValue(value: Plain | undefined): string {
  if (typeof value !== "number") {
    return String(value ?? "–");
  }
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) {
    return value.toExponential(2);
  }
  return Number.isInteger(value) || size >= 1000 ? whole.format(Math.round(value)) : rounded.format(value);
}

/** A number in as few characters as an axis has room for. */
export function formatShort(value: number): string {
  const size = Math.abs(value);
  return size >= 1e4 && size < 1e15 ? compact.format(value) : formatValue(value);
}

/** A name from a model, as words. */
export function spoken(name: string): string {
  return name.replaceAll("_", " ");
}

const keyCaps: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", " ": "Space" };

export function keyCap(key: string): string {
  return keyCaps[key] ?? key;
}
