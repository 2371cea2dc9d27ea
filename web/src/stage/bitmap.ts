/**
 * Opaque pixels, row by row. A colour is its four bytes as one little-endian word, with red lowest.
 * Words are signed because JavaScript engines keep those out of the heap.
 */
export interface Bitmap {
  width: number;
  height: number;
  pixels: Int32Array;
}

/** Reads RGBA bytes as colours, without a copy. */
export function wordsOf(bytes: Uint8Array | Uint8ClampedArray): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
}

export function rgba(red: number, green: number, blue: number, alpha: number): number {
  return red | (green << 8) | (blue << 16) | (alpha << 24);
}

export function cssOf(color: number): string {
  return `rgb(${color & 255} ${(color >> 8) & 255} ${(color >> 16) & 255} / ${(color >>> 24) / 255})`;
}

/** A colour's opacity, from 0 to 256. */
export function opacityOf(color: number): number {
  return (color >>> 24) + (color >>> 31);
}

/** Goes `share` 256ths of the way from one colour to another, two bytes to a multiplication. */
export function mix(from: number, to: number, share: number): number {
  // The masks are written out because a bundler makes a constant into a variable, which each pixel would load.
  const even = from & 0x00ff00ff;
  const odd = (from >> 8) & 0x00ff00ff;
  const evenMixed = ((even << 8) + Math.imul((to & 0x00ff00ff) - even, share)) | 0;
  const oddMixed = ((odd << 8) + Math.imul(((to >> 8) & 0x00ff00ff) - odd, share)) | 0;
  return ((evenMixed >> 8) & 0x00ff00ff) | (oddMixed & ~0x00ff00ff);
}

export function opaque(color: number): number {
  return color | (255 << 24);
}

/** Fills whole pixels, from the left and top up to but not including the right and bottom. */
export function fillBox(to: Bitmap, left: number, top: number, right: number, bottom: number, color: number): void {
  const { width, height, pixels } = to;
  const from = Math.max(left, 0);
  const until = Math.min(right, width);
  const opacity = opacityOf(color);
  const paint = opaque(color);
  for (let y = Math.max(top, 0); y < Math.min(bottom, height) && from < until; y++) {
    if (opacity === 256 && until - from > 16) {
      pixels.fill(paint, y * width + from, y * width + until);
      continue;
    }
    for (let i = y * width + from; i < y * width + until; i++) {
      pixels[i] = mix(pixels[i] as number, paint, opacity);
    }
  }
}

/** How many lines through each row of pixels are measured. Along a line, cover is exact. */
const linesInRow = 8;
let changes = new Float32Array(0);

/** Fills a polygon that does not cross itself, with smooth edges. `corners` is x, y, x, y… */
export function fillPolygon(to: Bitmap, corners: number[], color: number): void {
  const { width, height, pixels } = to;
  if (changes.length < width + 2) {
    changes = new Float32Array(width + 2);
  }
  const change = changes; // by how much cover differs from the pixel to the left
  let top = height;
  let bottom = 0;
  for (let i = 1; i < corners.length; i += 2) {
    top = Math.min(top, corners[i] as number);
    bottom = Math.max(bottom, corners[i] as number);
  }
  const opacity = opacityOf(color);
  const paint = opaque(color);
  for (let y = Math.max(Math.floor(top), 0); y < Math.min(bottom, height); y++) {
    let left = width;
    let right = 0;
    for (let i = 0, j = corners.length - 2; i < corners.length; j = i, i += 2) {
      const y0 = corners[j + 1] as number;
      const y1 = corners[i + 1] as number;
      const first = Math.max(Math.ceil((Math.min(y0, y1) - y) * linesInRow - 0.5), 0);
      const last = Math.min(Math.ceil((Math.max(y0, y1) - y) * linesInRow - 0.5), linesInRow);
      const x0 = corners[j] as number;
      const slope = ((corners[i] as number) - x0) / (y1 - y0);
      const weight = (y1 > y0 ? 1 : -1) / linesInRow;
      for (let line = first; line < last; line++) {
        const x = Math.min(Math.max(x0 + (y + (line + 0.5) / linesInRow - y0) * slope, 0), width);
        const column = x | 0;
        change[column] = (change[column] as number) + weight * (column + 1 - x);
        change[column + 1] = (change[column + 1] as number) + weight * (x - column);
        left = Math.min(left, column);
        right = Math.max(right, column + 1);
      }
    }
    for (let x = left, cover = 0; x <= right; x++) {
      cover += change[x] as number;
      change[x] = 0;
      if (x < width) {
        const share = (Math.min(Math.abs(cover), 1) * opacity + 0.5) | 0;
        pixels[y * width + x] = mix(pixels[y * width + x] as number, paint, share);
      }
    }
  }
}
