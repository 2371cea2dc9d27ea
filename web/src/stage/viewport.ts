import type { Box } from "../live/protocol";
import type { Gaze } from "./link";

export type Point = [number, number];

/** A canvas, and the part of the plane that fits it at zoom 1. Lengths are in device pixels. */
export interface Viewport {
  width: number;
  height: number;
  margin: number;
  bounds: Box;
}

/** Takes a point of the plane to the pixel `origin + point * scale`. */
export interface Transform {
  scale: number;
  x: number;
  y: number;
}

const leastZoom = 0.5;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function union(a: Box, b: Box): Box {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return { x, y, w: Math.max(a.x + a.w, b.x + b.w) - x, h: Math.max(a.y + a.h, b.y + b.h) - y };
}

function scaleOf({ width, height, margin, bounds }: Viewport, zoom: number): number {
  return zoom * Math.min(Math.max(width - 2 * margin, 1) / bounds.w, Math.max(height - 2 * margin, 1) / bounds.h);
}

export function transformOf(viewport: Viewport, { zoom, u, v }: Gaze): Transform {
  const { width, height, bounds } = viewport;
  const scale = scaleOf(viewport, zoom);
  return {
    scale,
    x: width / 2 - (bounds.x + u * bounds.w) * scale,
    y: height / 2 - (bounds.y + v * bounds.h) * scale,
  };
}

export function toPixel({ scale, x, y }: Transform, at: Point): Point {
  return [x + at[0] * scale, y + at[1] * scale];
}

export function toPlane({ scale, x, y }: Transform, pixel: Point): Point {
  return [(pixel[0] - x) / scale, (pixel[1] - y) / scale];
}

/** Looks at a point. The middle of the canvas stays on the picture, which so cannot be lost. */
export function centred({ bounds }: Viewport, zoom: number, at: Point): Gaze {
  return { zoom, u: clamp((at[0] - bounds.x) / bounds.w, 0, 1), v: clamp((at[1] - bounds.y) / bounds.h, 0, 1) };
}

/** Moves the picture by some pixels. */
export function panned(viewport: Viewport, gaze: Gaze, by: Point): Gaze {
  const middle: Point = [viewport.width / 2 - by[0], viewport.height / 2 - by[1]];
  return centred(viewport, gaze.zoom, toPlane(transformOf(viewport, gaze), middle));
}

/** Zooms so that what lies under a pixel stays there. */
export function zoomed(viewport: Viewport, gaze: Gaze, factor: number, pixel: Point): Gaze {
  const { width, height, bounds } = viewport;
  const zoom = clamp(gaze.zoom * factor, leastZoom, clamp(Math.max(bounds.w, bounds.h) / 8, 32, 4096));
  const [x, y] = toPlane(transformOf(viewport, gaze), pixel);
  const scale = scaleOf(viewport, zoom);
  return centred(viewport, zoom, [x + (width / 2 - pixel[0]) / scale, y + (height / 2 - pixel[1]) / scale]);
}

/** The side of a raster with a pixel for each on the screen. It doubles, so that zooming seldom changes it. */
export function resolutionOf(viewport: Viewport, gaze: Gaze): number {
  const side = Math.max(viewport.bounds.w, viewport.bounds.h) * scaleOf(viewport, gaze.zoom);
  return clamp(2 ** Math.ceil(Math.log2(side)), 512, 4096);
}
