// The outlines of marks, in pixels, as internal/picture draws them.

import type { Marks } from "../live/protocol";
import type { Transform } from "./viewport";

export type Shape = "rects" | "segments" | "discs";

export const leastRadius = 0.6;

/** How far round from its tip each barb of an arrowhead lies, in radians. */
const barb = 2.5;

export function arrowhead(x: number, y: number, radius: number, angle: number): number[] {
  const towards = (turn: number, reach: number): number[] => [
    x + reach * Math.cos(angle + turn),
    y + reach * Math.sin(angle + turn),
  ];
  return [...towards(0, radius), ...towards(barb, radius), ...towards(0, -radius / 2), ...towards(-barb, radius)];
}

export function circle(x: number, y: number, radius: number): number[] {
  const count = 16 + Math.floor(Math.min(radius, 100));
  const corners: number[] = [];
  for (let i = 0; i < count; i++) {
    const angle = (2 * Math.PI * i) / count;
    corners.push(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
  }
  return corners;
}

/** The corners of the i-th segment, at least `leastWidth` wide. One of no length has none. */
export function band({ geometry }: Marks, i: number, at: Transform, leastWidth: number): number[] {
  const x1 = at.x + (geometry[5 * i] as number) * at.scale;
  const y1 = at.y + (geometry[5 * i + 1] as number) * at.scale;
  const x2 = at.x + (geometry[5 * i + 2] as number) * at.scale;
  const y2 = at.y + (geometry[5 * i + 3] as number) * at.scale;
  const width = Math.max((geometry[5 * i + 4] as number) * at.scale, leastWidth);
  const half = width / 2 / Math.sqrt((x2 - x1) ** 2 + (y2 - y1) ** 2);
  const x = (y1 - y2) * half;
  const y = (x2 - x1) * half;
  return Number.isFinite(x + y) ? [x1 + x, y1 + y, x2 + x, y2 + y, x2 - x, y2 - y, x1 - x, y1 - y] : [];
}

/** The left, top, right and bottom of the i-th rect, in whole pixels so that neighbours meet with no seam. */
export function edges({ geometry }: Marks, i: number, at: Transform): [number, number, number, number] {
  const snap = (origin: number, from: number, length: number): [number, number] => {
    const low = Math.round(origin + Math.min(from, from + length) * at.scale);
    const high = Math.round(origin + Math.max(from, from + length) * at.scale);
    return [low, length === 0 ? low : Math.max(high, low + 1)];
  };
  const [left, right] = snap(at.x, geometry[4 * i] as number, geometry[4 * i + 2] as number);
  const [top, bottom] = snap(at.y, geometry[4 * i + 1] as number, geometry[4 * i + 3] as number);
  return [left, top, right, bottom];
}

/** Lists the marks that may touch a canvas. None has a number that is not finite. */
export function inSight(shape: Shape, marks: Marks, at: Transform, width: number, height: number): Int32Array {
  const { count, geometry } = marks;
  const seen = new Int32Array(count);
  const floats = shape === "rects" ? 4 : 5;
  let n = 0;
  for (let i = 0; i < count; i++) {
    const x = geometry[floats * i] as number;
    const y = geometry[floats * i + 1] as number;
    const third = geometry[floats * i + 2] as number;
    const fourth = geometry[floats * i + 3] as number;
    const last = geometry[floats * i + floats - 1] as number;
    const dx = shape === "discs" ? 0 : shape === "rects" ? third : third - x;
    const dy = shape === "discs" ? 0 : shape === "rects" ? fourth : fourth - y;
    const reach = shape === "discs" ? third : shape === "rects" ? 0 : last;
    if (
      Number.isFinite(x + y + third + fourth + last) &&
      Math.abs(at.x + (x + dx / 2) * at.scale - width / 2) < width / 2 + 4 + (Math.abs(dx) / 2 + reach) * at.scale &&
      Math.abs(at.y + (y + dy / 2) * at.scale - height / 2) < height / 2 + 4 + (Math.abs(dy) / 2 + reach) * at.scale
    ) {
      seen[n++] = i;
    }
  }
  return seen.subarray(0, n);
}
