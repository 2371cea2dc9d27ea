import { expect, test } from "vitest";
import { Stroke } from "./stroke";
import type { Point } from "./viewport";

test("a stroke goes in pieces that join, fit the limit and lose no point", async () => {
  const pieces: Point[][] = [];
  const stroke = new Stroke(async (points) => void pieces.push(points));
  const points = Array.from({ length: 1500 }, (_, i): Point => [i, -i]);
  for (const point of points) {
    stroke.add(point);
  }
  await expect.poll(() => pieces).toEqual([points.slice(0, 1), points.slice(0, 1024), points.slice(1023)]);
});
