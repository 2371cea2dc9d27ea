// Two ways to draw a list of marks, with one look: straight into pixels for a crowd, and as paths for a few.

import type { Marks } from "../live/protocol";
import { type Bitmap, cssOf, fillBox, fillPolygon, mix, opacityOf, opaque, wordsOf } from "./bitmap";
import { arrowhead, band, circle, edges, leastRadius, type Shape } from "./shapes";
import type { Transform } from "./viewport";

export interface Batch {
  shape: Shape;
  marks: Marks;
  /** The indices of those to draw, in order. */
  seen: Int32Array;
}

// A small disc is a stamp, made once for each radius, heading and place within a pixel.
const mostStampRadius = 12;
const radiiInPixel = 8;
const placesInPixel = 4;
const headings = 64;
const noHeading = headings;
/** The pixel of a stamp that holds the middle of its disc. */
const stampMiddle = mostStampRadius + 1;
const stampSide = 2 * stampMiddle + 1;

/** By radius, then by heading and place. Each word is a row, a column, and cover from 0 to 256. */
const stamps: (Int32Array | undefined)[][] = [];
const proof: Bitmap = { width: stampSide, height: stampSide, pixels: new Int32Array(stampSide * stampSide) };

function makeStamp(radius: number, heading: number, across: number, down: number): Int32Array {
  const x = stampMiddle + (across + 0.5) / placesInPixel;
  const y = stampMiddle + (down + 0.5) / placesInPixel;
  const angle = (2 * Math.PI * heading) / headings;
  proof.pixels.fill(0);
  fillPolygon(proof, heading === noHeading ? circle(x, y, radius) : arrowhead(x, y, radius, angle), -1);
  const words: number[] = [];
  for (let i = 0; i < proof.pixels.length; i++) {
    const cover = opacityOf(proof.pixels[i] as number);
    if (cover > 0) {
      words.push((Math.floor(i / stampSide) << 20) | ((i % stampSide) << 10) | cover);
    }
  }
  return Int32Array.from(words);
}

function stampOf(radius: number, heading: number, across: number, down: number): Int32Array {
  const size = Math.round(radius * radiiInPixel);
  const key = (heading * placesInPixel + down) * placesInPixel + across;
  stamps[size] ??= new Array((headings + 1) * placesInPixel ** 2);
  const sized = stamps[size];
  sized[key] ??= makeStamp(size / radiiInPixel, heading, across, down);
  return sized[key];
}

function press({ width, height, pixels }: Bitmap, stamp: Int32Array, left: number, top: number, color: number): void {
  const opacity = opacityOf(color);
  const paint = opaque(color);
  const clipped = left < 0 || top < 0 || left + stampSide > width || top + stampSide > height;
  const corner = (top * width + left) | 0;
  for (let k = 0; k < stamp.length; k++) {
    const word = stamp[k] as number;
    const x = (word >> 10) & 1023;
    const y = word >> 20;
    if (clipped && (left + x < 0 || left + x >= width || top + y < 0 || top + y >= height)) {
      continue;
    }
    const i = (corner + Math.imul(y, width) + x) | 0;
    pixels[i] = mix(pixels[i] as number, paint, Math.imul(word & 1023, opacity) >> 8);
  }
}

/** The nearest of the stamps' headings. The arc tangent is good to 0.004 radians, and far quicker than atan2. */
function headingOf(dx: number, dy: number): number {
  const across = Math.abs(dx);
  const down = Math.abs(dy);
  const slope = Math.min(across, down) / Math.max(across, down);
  const eighth = slope * (Math.PI / 4 + 0.273 * (1 - slope));
  let heading = ((eighth * headings) / (2 * Math.PI) + 0.5) | 0;
  heading += +(down > across) * (headings / 4 - 2 * heading);
  heading += +(dx < 0) * (headings / 2 - 2 * heading);
  return (heading - +(dy < 0) * 2 * heading) & (headings - 1);
}

function rasteriseDiscs(to: Bitmap, { marks, seen }: Batch, at: Transform): void {
  const { geometry } = marks;
  const colors = wordsOf(marks.colors);
  for (let k = 0; k < seen.length; k++) {
    const i = seen[k] as number;
    const x = at.x + (geometry[5 * i] as number) * at.scale;
    const y = at.y + (geometry[5 * i + 1] as number) * at.scale;
    const radius = Math.max((geometry[5 * i + 2] as number) * at.scale, leastRadius);
    const dx = geometry[5 * i + 3] as number;
    const dy = geometry[5 * i + 4] as number;
    const round = dx === 0 && dy === 0;
    if (radius > mostStampRadius) {
      fillPolygon(to, round ? circle(x, y, radius) : arrowhead(x, y, radius, Math.atan2(dy, dx)), colors[i] as number);
      continue;
    }
    const heading = round ? noHeading : headingOf(dx, dy);
    const column = Math.floor(x) | 0;
    const row = Math.floor(y) | 0;
    const across = ((x - column) * placesInPixel) & (placesInPixel - 1);
    const down = ((y - row) * placesInPixel) & (placesInPixel - 1);
    press(to, stampOf(radius, heading, across, down), column - stampMiddle, row - stampMiddle, colors[i] as number);
  }
}

/** `hairline` is the least width of a segment, in pixels. */
export function rasteriseMarks(to: Bitmap, batch: Batch, at: Transform, hairline: number): void {
  const { shape, marks, seen } = batch;
  if (shape === "discs") {
    rasteriseDiscs(to, batch, at);
    return;
  }
  const colors = wordsOf(marks.colors);
  for (const i of seen) {
    if (shape === "rects") {
      fillBox(to, ...edges(marks, i, at), colors[i] as number);
    } else {
      fillPolygon(to, band(marks, i, at, hairline), colors[i] as number);
    }
  }
}

export function traceMarks(to: CanvasRenderingContext2D, batch: Batch, at: Transform, hairline: number): void {
  const { shape, marks, seen } = batch;
  const colors = wordsOf(marks.colors);
  const trace = (corners: number[]): void => {
    for (let k = 0; k < corners.length; k += 2) {
      to.lineTo(corners[k] as number, corners[k + 1] as number);
    }
  };
  let color: number | undefined;
  for (const i of seen) {
    if (colors[i] !== color) {
      color = colors[i] as number;
      to.fillStyle = cssOf(color);
    }
    if (shape === "rects") {
      const [left, top, right, bottom] = edges(marks, i, at);
      to.fillRect(left, top, right - left, bottom - top);
      continue;
    }
    to.beginPath();
    if (shape === "segments") {
      trace(band(marks, i, at, hairline));
    } else {
      const [u = 0, v = 0, size = 0, dx = 0, dy = 0] = marks.geometry.subarray(5 * i, 5 * i + 5);
      const [x, y, radius] = [at.x + u * at.scale, at.y + v * at.scale, Math.max(size * at.scale, leastRadius)];
      if (dx === 0 && dy === 0) {
        to.arc(x, y, radius, 0, 2 * Math.PI);
      } else {
        trace(arrowhead(x, y, radius, Math.atan2(dy, dx)));
      }
    }
    to.fill();
  }
}
