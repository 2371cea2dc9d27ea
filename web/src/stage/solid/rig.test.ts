import { Vector3 } from "three";
import { expect, test } from "vitest";
import { Rig } from "./rig";

function fitted(): Rig {
  const rig = new Rig();
  rig.fit([
    [-3, 0, 1],
    [9, 2, 5],
  ]);
  return rig;
}

test.each(["perspective", "x", "y", "z"] as const)(
  "in %s, a fitted camera just shows the whole focus",
  (projection) => {
    for (const aspect of [0.5, 2]) {
      const rig = fitted();
      rig.project(projection);
      const corners = [-3, 9].flatMap((x) => [0, 2].flatMap((y) => [1, 5].map((z) => new Vector3(x, y, z))));
      const seen = corners.map((corner) => corner.project(rig.camera(aspect)));
      expect(Math.max(...seen.flatMap(({ x, y }) => [Math.abs(x), Math.abs(y)]))).toBeCloseTo(0.95, 1);
      expect(Math.max(...seen.map(({ z }) => Math.abs(z)))).toBeLessThan(1);
    }
  },
);

test.each(["x", "y", "z"] as const)("along %s, depth does not move a point in the picture", (axis) => {
  const rig = fitted();
  rig.project(axis);
  const far = new Vector3(1, 2, 3);
  const near = far.clone();
  near[axis] += 4;
  for (const point of [far, near]) {
    point.project(rig.camera(1));
  }
  expect(Math.hypot(near.x - far.x, near.y - far.y)).toBeCloseTo(0, 9);
  expect(near.z).toBeLessThan(far.z);
});

test("a pan carries the target along with the pointer", () => {
  const rig = fitted();
  const held = rig.target.clone();
  rig.turn([70, 20]);
  rig.pan([100, 50], [800, 400]);
  const { x, y } = held.project(rig.camera(2));
  expect(x).toBeCloseTo(100 / 400);
  expect(y).toBeCloseTo(-50 / 200);
});
