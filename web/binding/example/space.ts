import type { Shape, Vec3 } from "orrery-binding";

export const add = (a: Vec3, b: Vec3, times = 1): Vec3 => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
  a[2] + b[2] * times,
];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export function boundsOf(points: Vec3[]): Bounds {
  const extreme = (pick: (a: number, b: number) => number): Vec3 =>
    points.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1]), pick(a[2], b[2])], points[0] ?? [0, 0, 0]);
  return { min: extreme(Math.min), max: extreme(Math.max) };
}

/** A point of a shape, where each of x, y and z runs from -1 to 1 across it. */
export function pointOf({ pos, rot, half }: Shape, [x, y, z]: Vec3): Vec3 {
  const local: Vec3 = [x * half[0], y * half[1], z * half[2]];
  const axis: Vec3 = [rot[0], rot[1], rot[2]];
  return add(add(pos, local), cross(axis, add(cross(axis, local), local, rot[3])), 2);
}

/** The six sides of a shape's box, each anticlockwise from outside. */
export function sidesOf(shape: Shape): Vec3[][] {
  const square = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ] as const;
  return [1, -1].flatMap((out) => [
    square.map(([a, b]) => pointOf(shape, [out, a * out, b])),
    square.map(([a, b]) => pointOf(shape, [b, out, a * out])),
    square.map(([a, b]) => pointOf(shape, [a * out, b, out])),
  ]);
}

export function normalOf([a, b, c]: Vec3[]): Vec3 {
  const normal: Vec3 = a && b && c ? cross(add(b, a, -1), add(c, a, -1)) : [0, 1, 0];
  return add([0, 0, 0], normal, 1 / (Math.hypot(...normal) || 1));
}

// Turned only a little from the z axis, so that the arrow keys go where they point.
const yaw = 0.35;
const pitch = 0.9;
const right: Vec3 = [Math.cos(yaw), 0, -Math.sin(yaw)];
export const toEye: Vec3 = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
const down = cross(right, toEye);

/** A parallel projection that fits some points into a canvas. */
export class Camera {
  /** Pixels a metre. */
  readonly scale: number;
  private readonly left: number;
  private readonly top: number;

  constructor(points: Vec3[], width: number, height: number) {
    const { min, max } = boundsOf(points.map((point) => [dot(point, right), dot(point, down), 0]));
    this.scale = 0.92 * Math.min(width / (max[0] - min[0] || 1), height / (max[1] - min[1] || 1));
    this.left = (width - (min[0] + max[0]) * this.scale) / 2;
    this.top = (height - (min[1] + max[1]) * this.scale) / 2;
  }

  project(point: Vec3): [number, number] {
    return [this.left + dot(point, right) * this.scale, this.top + dot(point, down) * this.scale];
  }

  /** The point of a flat, convex face that lies under a pixel, if any does. */
  hit(face: Vec3[], x: number, y: number): Vec3 | undefined {
    const normal = normalOf(face);
    const through = add(add([0, 0, 0], right, (x - this.left) / this.scale), down, (y - this.top) / this.scale);
    const point = add(through, toEye, dot(add(face[0] ?? through, through, -1), normal) / dot(toEye, normal));
    const inside = face.every(
      (from, i) => dot(cross(add(face[(i + 1) % face.length] ?? from, from, -1), add(point, from, -1)), normal) >= 0,
    );
    return inside ? point : undefined;
  }
}

/** Sorts things that do not pass through each other from the back to the front. */
export function backToFront<Thing extends Bounds>(things: Thing[]): Thing[] {
  const slack = 0.03; // resting bodies sink in a little
  const before = (a: Bounds, b: Bounds): boolean =>
    ([0, 1, 2] as const).some((axis) => a.max[axis] <= b.min[axis] + slack);
  const sorted: Thing[] = [];
  const seen = new Set<Thing>();
  const visit = (thing: Thing): void => {
    if (!seen.has(thing)) {
      seen.add(thing);
      // The eye is toward +x, +y and +z. Two things that are each before the other cannot overlap on the screen.
      things.filter((other) => before(other, thing) && !before(thing, other)).forEach(visit);
      sorted.push(thing);
    }
  };
  things.toSorted((a, b) => dot(a.min, toEye) - dot(b.min, toEye)).forEach(visit);
  return sorted;
}
