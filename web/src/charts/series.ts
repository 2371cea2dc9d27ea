import type { SeriesUpdate } from "../live/protocol";

/** A run's metrics over its whole span. */
export type Series = Omit<SeriesUpdate, "keep">;

/** Returns the series after an update, and leaves the old one as it was. */
export function mergeSeries(held: Series | undefined, { keep, names, steps, times, values }: SeriesUpdate): Series {
  const extend = <T>(old: T[] | undefined, added: T[] | undefined): T[] =>
    (old ?? []).slice(0, keep).concat(added ?? []);
  return {
    names,
    steps: extend(held?.steps, steps),
    times: extend(held?.times, times),
    values: names.map((_, i) => extend(held?.values[i], values[i])),
  };
}

/** Null is a value that is missing, and breaks a line. Undefined is a step that only another run kept. */
export type Column = (number | null | undefined)[];

/** Puts one metric of several runs on the same steps, since each run thins its rows by itself. */
export function overlay(all: (Series | undefined)[], metric: string): [number[], ...Column[]] {
  const byStep = all.map((series) => {
    const values = series?.values[series.names.indexOf(metric)] ?? [];
    return new Map(values.map((value, row) => [series?.steps[row] ?? 0, value]));
  });
  const steps = [...new Set(byStep.flatMap((values) => [...values.keys()]))].sort((a, b) => a - b);
  return [steps, ...byStep.map((values) => steps.map((step) => values.get(step)))];
}
