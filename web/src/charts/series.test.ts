import { expect, test } from "vitest";
import { legible, mergeSeries, overlay, type Series, stepAt } from "./series";

function rows(steps: number[], values: (number | null)[]): Series {
  return { names: ["n"], steps, times: steps.map((step) => step / 2), values: [values] };
}

test("an update replaces the rows after those kept, and leaves the old series alone", () => {
  const held = mergeSeries(undefined, { keep: 0, ...rows([0, 1, 2], [5, 6, 7]) });
  expect(mergeSeries(held, { keep: 2, ...rows([2, 3], [null, 9]) })).toEqual(rows([0, 1, 2, 3], [5, 6, null, 9]));
  expect(mergeSeries(held, { keep: 1, ...rows([], []) })).toEqual(rows([0], [5]));
  expect(held).toEqual(rows([0, 1, 2], [5, 6, 7]));
});

test("new rules can bring new metrics", () => {
  const next = { names: ["a", "b"], steps: [0], times: [0], values: [[1], [2]] };
  expect(mergeSeries(rows([0, 1], [5, 6]), { keep: 0, ...next })).toEqual(next);
});

test("an overlay tells a missing value from a step that one run did not keep", () => {
  expect(overlay([rows([0, 2, 10], [1, null, 3]), rows([0, 9], [4, 5])], "n", "steps")).toStrictEqual([
    [0, 2, 9, 10],
    [1, null, undefined, 3],
    [4, undefined, 5, undefined],
  ]);
});

test("against time, the last of the events at one moment counts, and a time leads back to its step", () => {
  const events = { ...rows([0, 1, 2, 3], [0, 1, 2, 3]), times: [0, 1.5, 1.5, 4] };
  expect(overlay([events], "n", "times")).toEqual([
    [0, 1.5, 4],
    [0, 2, 3],
  ]);
  expect([-1, 1.5, 3.9, 99].map((time) => stepAt(events, "times", time))).toEqual([0, 2, 2, 3]);
});

test("a run without the metric, or without a series yet, has no line", () => {
  const other = { ...rows([7], [8]), names: ["m"] };
  expect(overlay([rows([0], [1]), other, undefined], "n", "steps")).toStrictEqual([[0], [1], [undefined], [undefined]]);
});

test("rounding noise is a constant, a narrow range is widened, and any other is kept", () => {
  expect(legible(1 - 1e-15, 1)).toEqual([1, 1]);
  expect(legible(-2400.01, -2400).map(Math.round)).toEqual([-2406, -2394]);
  expect(legible(0, 1e-9)).toEqual([0, 1e-9]);
});
