// Draws a raster of squares or hexagons, in time that follows the pixels covered and not the cells.

import type { Raster } from "../live/protocol";
import { type Bitmap, fillBox, mix, opacityOf, opaque, rgba, wordsOf } from "./bitmap";
import { clamp, type Transform } from "./viewport";

/** Cells of this many pixels have hard edges. Smaller ones share a pixel, or they would look unequal. */
const hardCell = 6;

/** Up to this many colours, mixing each pair once for a row is quicker than mixing its cells. */
const fewColors = 8;

/** The pixels of a bitmap that a raster covers along one axis, and where the raster lies. */
interface Reach {
  from: number;
  until: number;
  start: number;
  length: number;
}

function reachOf(start: number, length: number, limit: number): Reach {
  const from = Math.round(start);
  const until = Math.max(Math.round(start + length), from + 1);
  return { from: clamp(from, 0, limit), until: clamp(until, 0, limit), start, length };
}

/** For each pixel, the first cell in it, and how many 256ths of the pixel the next cell takes. */
function tapsOf({ from, until, start, length }: Reach, count: number): { cells: Int32Array; shares: Int32Array } {
  const cells = new Int32Array(until - from);
  const shares = new Int32Array(until - from);
  const step = count / length;
  const span = step * hardCell > 1 ? Math.min(step, 1) : 0;
  for (let i = 0; i < cells.length; i++) {
    const low = (from + i + 0.5 - start) * step - span / 2;
    const cell = clamp(Math.floor(low), 0, count - 1);
    cells[i] = cell;
    shares[i] = span > 0 && cell + 1 < count ? Math.round(256 * clamp((low + span - cell - 1) / span, 0, 1)) : 0;
  }
  return { cells, shares };
}

/** Multiplies a colour by its opacity, so that a clear cell lends no tint to its neighbour. */
function weighted(color: number): number {
  return color >>> 24 === 255 ? color : (mix(0, color, opacityOf(color)) & 0xffffff) | (color & (255 << 24));
}

function over(under: number, color: number): number {
  return color >>> 24 === 255 ? color : opaque((mix(under, 0, opacityOf(color)) + color) | 0);
}

/** Fills a line with one row of cells, as weighted colours. */
function stretch(line: Int32Array, colors: Int32Array, cells: Int32Array, shares: Int32Array): void {
  for (let i = 0; i < line.length; i++) {
    const cell = cells[i] as number;
    line[i] = mix(colors[cell] as number, colors[cell + 1] as number, shares[i] as number);
  }
}

function drawSquares(to: Bitmap, image: Raster, across: Reach, down: Reach): void {
  const { columns } = image;
  const { cells, shares } = tapsOf(across, columns);
  const rows = tapsOf(down, image.rows);
  const palette = image.palette && wordsOf(image.palette).map(weighted);
  const solid = palette?.every((color) => color >>> 24 === 255) ?? false;
  const source = palette ? image.pixels : wordsOf(image.pixels);
  const first = cells[0] as number;
  const last = Math.min((cells.at(-1) as number) + 1, columns - 1);
  const colors = new Int32Array(columns + 1);
  const visible = colors.subarray(first);
  const line = new Int32Array(cells.length);
  const pairs = new Int32Array(fewColors * fewColors);

  for (let y = 0; y < rows.cells.length; y++) {
    const row = rows.cells[y] as number;
    const share = rows.shares[y] as number;
    if (y === 0 || row !== rows.cells[y - 1] || share !== rows.shares[y - 1]) {
      const upper = source.subarray(row * columns + first, row * columns + last + 1);
      const lower = share > 0 ? source.subarray((row + 1) * columns + first) : upper;
      if (!palette) {
        mixRows(visible, upper, lower, share);
      } else if (palette.length > fewColors) {
        mixIndexedRows(visible, upper, lower, palette, share);
      } else {
        mixPairs(pairs, palette, share);
        lookUpRows(visible, upper, lower, pairs);
      }
      stretch(line, colors, cells, shares);
    }
    const start = (down.from + y) * to.width + across.from;
    if (solid) {
      to.pixels.set(line, start);
    } else {
      lay(to.pixels, start, line);
    }
  }
}

type Row = Uint8Array | Int32Array;

function mixRows(colors: Int32Array, upper: Row, lower: Row, share: number): void {
  for (let i = 0; i < upper.length; i++) {
    colors[i] = mix(weighted(upper[i] as number), weighted(lower[i] as number), share);
  }
}

function mixIndexedRows(colors: Int32Array, upper: Row, lower: Row, palette: Int32Array, share: number): void {
  for (let i = 0; i < upper.length; i++) {
    colors[i] = mix(palette[upper[i] as number] as number, palette[lower[i] as number] as number, share);
  }
}

function mixPairs(pairs: Int32Array, palette: Int32Array, share: number): void {
  for (let above = 0; above < palette.length; above++) {
    for (let below = 0; below < palette.length; below++) {
      pairs[above * fewColors + below] = mix(palette[above] as number, palette[below] as number, share);
    }
  }
}

function lookUpRows(colors: Int32Array, upper: Row, lower: Row, pairs: Int32Array): void {
  const stride = fewColors;
  for (let i = 0; i < upper.length; i++) {
    colors[i] = pairs[(Math.imul(upper[i] as number, stride) + (lower[i] as number)) | 0] as number;
  }
}

function lay(pixels: Int32Array, start: number, line: Int32Array): void {
  for (let i = 0; i < line.length; i++) {
    pixels[start + i] = over(pixels[start + i] as number, line[i] as number);
  }
}

function drawBorders(to: Bitmap, image: Raster, across: Reach, down: Reach, color: number): void {
  const columns = tapsOf(across, image.columns).cells;
  for (let i = 1; i < columns.length; i++) {
    if (columns[i] !== columns[i - 1]) {
      fillBox(to, across.from + i, down.from, across.from + i + 1, down.until, color);
    }
  }
  const rows = tapsOf(down, image.rows).cells;
  for (let i = 1; i < rows.length; i++) {
    if (rows[i] !== rows[i - 1]) {
      fillBox(to, across.from, down.from + i, across.until, down.from + i + 1, color);
    }
  }
}

function drawHexagons(to: Bitmap, image: Raster, across: Reach, down: Reach, border: number): void {
  const { columns, rows } = image;
  const palette = image.palette && wordsOf(image.palette);
  const source = palette ? image.pixels : wordsOf(image.pixels);
  const step = (columns + 0.5) / across.length;
  const above = new Int32Array(to.width).fill(-1);
  for (let y = down.from; y < down.until; y++) {
    const v = ((y + 0.5 - down.start) * (rows + 1 / 3)) / down.length;
    const band = Math.floor(v);
    const shift = (band & 1) / 2;
    for (let x = across.from, left = -1; x < across.until; x++) {
      const u = (x + 0.5 - across.start) * step;
      let row = band;
      let column = Math.floor(u - shift);
      // The top third of a row is shared, along a zigzag, with the row above.
      if (3 * (v - band) < 2 * Math.abs(u - shift - column - 0.5)) {
        row--;
        column = Math.floor(u - 0.5 + shift);
      }
      const cell = column >= 0 && column < columns && row >= 0 && row < rows ? row * columns + column : -1;
      if (cell >= 0) {
        const value = source[cell] as number;
        const color = palette ? (palette[value] as number) : value;
        const pixel = mix(to.pixels[y * to.width + x] as number, opaque(color), opacityOf(color));
        const edge = border !== 0 && (cell !== left || cell !== above[x]);
        to.pixels[y * to.width + x] = edge ? mix(pixel, opaque(border), opacityOf(border)) : pixel;
      }
      above[x] = left = cell;
    }
  }
}

/** With `borders`, lines between the cells fade in as these grow past so many pixels. */
export function rasteriseImage(to: Bitmap, image: Raster, at: Transform, borders?: number): void {
  const across = reachOf(at.x + image.x * at.scale, image.w * at.scale, to.width);
  const down = reachOf(at.y + image.y * at.scale, image.h * at.scale, to.height);
  if (!(across.from < across.until && down.from < down.until)) {
    return;
  }
  const strength = borders ? clamp(across.length / image.columns / borders - 1, 0, 1) : 0;
  const border = strength > 0 ? rgba(110, 120, 140, Math.round(24 + 32 * strength)) : 0;
  if (image.hex) {
    drawHexagons(to, image, across, down, border);
    return;
  }
  drawSquares(to, image, across, down);
  if (border !== 0) {
    drawBorders(to, image, across, down, border);
  }
}
