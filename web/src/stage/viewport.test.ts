import { expect, test, vi } from "vitest";
import { createStageLink, wholePicture } from "./link";
import { centred, type Point, panned, resolutionOf, toPixel, toPlane, transformOf, union, zoomed } from "./viewport";

const viewport = { width: 820, height: 620, margin: 10, bounds: { x: -5, y: 20, w: 100, h: 50 } };
const near = ([x, y]: Point): unknown => [expect.closeTo(x, 6), expect.closeTo(y, 6)];

test("the whole picture touches the margins along one axis, and is centred along the other", () => {
  const at = transformOf(viewport, wholePicture);
  expect(toPixel(at, [-5, 20])).toEqual(near([10, 110]));
  expect(toPixel(at, [95, 70])).toEqual(near([810, 510]));
  expect(toPlane(at, [10, 110])).toEqual(near([-5, 20]));
});

test("zooming keeps what is under the pointer there", () => {
  let gaze = wholePicture;
  for (let i = 0; i < 40; i++) {
    const pixel: Point = [300 + ((i * 37) % 200), 250 + ((i * 53) % 100)];
    const under = toPlane(transformOf(viewport, gaze), pixel);
    gaze = zoomed(viewport, gaze, i % 3 === 2 ? 0.8 : 1.3, pixel);
    expect(toPixel(transformOf(viewport, gaze), under)).toEqual(near(pixel));
  }
  expect(gaze.zoom).toBeGreaterThan(20);
});

test("a pan moves the picture by as many pixels, but never off the middle of the canvas", () => {
  const gaze = centred(viewport, 4, [30, 40]);
  expect(toPixel(transformOf(viewport, panned(viewport, gaze, [17, -9])), [30, 40])).toEqual(near([427, 301]));
  expect(panned(viewport, gaze, [1e6, -1e6])).toEqual({ zoom: 4, u: 0, v: 1 });
});

test("the resolution covers the pixels on screen, within limits", () => {
  const at = (zoom: number): number => resolutionOf(viewport, { ...wholePicture, zoom });
  expect([0.1, 1, 1.2, 1.3, 100].map(at)).toEqual([512, 1024, 1024, 2048, 4096]);
});

test("a canvas with no room still has a finite transform", () => {
  const { scale } = transformOf({ ...viewport, width: 1, height: 1 }, wholePicture);
  expect(scale).toBe(0.01);
});

test("a union holds both boxes", () => {
  expect(union({ x: 0, y: 0, w: 2, h: 2 }, { x: -1, y: 5, w: 2, h: 1 })).toEqual({ x: -1, y: 0, w: 3, h: 6 });
});

test("a link tells its listeners of changes alone, until they leave", () => {
  const link = createStageLink();
  const listener = vi.fn();
  const leave = link.subscribe(listener);
  link.set({ ...wholePicture });
  link.set({ ...wholePicture, zoom: 2 });
  leave();
  link.set(wholePicture);
  expect(listener).toHaveBeenCalledTimes(1);
});
