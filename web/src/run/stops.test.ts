import { expect, test } from "vitest";
import { nearestStop, sliderStops } from "./stops";

test("a share goes by hundredths, with no rounding dust", () => {
  const stops = sliderStops({ type: "float", default: 0.5, min: 0, max: 1, restarts: false });
  expect(stops).toEqual(Array.from({ length: 101 }, (_, i) => i / 100));
});

test("a byte stops at every value", () => {
  expect(sliderStops({ type: "int", default: 30, min: 0, max: 255, restarts: false })).toHaveLength(256);
});

test("a tiny default has room on both sides, and zero can be reached", () => {
  const stops = sliderStops({ type: "float", default: 1e-5, min: 0, max: 1, restarts: false });
  expect([stops[0], stops.at(-1)]).toEqual([0, 1]);
  expect(stops.indexOf(1e-5) / stops.length).toBeGreaterThan(0.25);
});

test("a slider cannot ask for a vast world", () => {
  expect(sliderStops({ type: "int", default: 600, min: 1, max: 2e6, restarts: true }).at(-1)).toBe(9600);
});

test("for any bounds, the stops are few, rising, within them, and hold the default", () => {
  const numbers = [-1e9, -3, 0, 1e-7, 0.592746, 1, 7, 600, 1e15];
  for (const type of ["int", "float"] as const) {
    const values = numbers.filter((value) => type === "float" || Number.isInteger(value));
    for (const start of values) {
      for (const min of [undefined, ...values.filter((value) => value <= start)]) {
        for (const max of [undefined, ...values.filter((value) => value >= start)]) {
          const stops = sliderStops({ type, default: start, min, max, restarts: false });
          const fits = (stop: number, i: number): boolean =>
            stop > (stops[i - 1] ?? -Infinity) &&
            stop >= (min ?? stop) &&
            stop <= (max ?? stop) &&
            (type === "float" ? Number.isFinite(stop) : Number.isInteger(stop));
          const sound = stops.every(fits) && stops.includes(start) && stops.length < 300;
          expect(sound, `${type} ${start} in ${min}..${max}`).toBe(true);
        }
      }
    }
  }
});

test("a value between or beyond the stops takes the nearest", () => {
  expect([-5, 1, 2.9, 3.1, Infinity].map((value) => nearestStop([1, 2, 4], value))).toEqual([0, 0, 1, 2, 2]);
});
