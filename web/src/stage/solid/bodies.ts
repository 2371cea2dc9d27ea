import { Color, Ray, SRGBColorSpace, Vector3 } from "three";
import type { EntityRef, Solid } from "../../live/protocol";
import type { Sightline } from "./setting";
import type { Shapes } from "./shapes";

const floatsInABody = 10;
const asleep = 0x80;
const dormant = new Color("#39445c");
const mostSightlines = 64;

/** The bodies of one kind. */
export interface Troupe {
  kind: string;
  solid: Solid;
}

function idAt({ ids }: Solid, i: number): number {
  return new DataView(ids.buffer, ids.byteOffset).getUint32(4 * i, true);
}

function ballAt({ geometry }: Solid, i: number): { centre: Vector3; half: Vector3 } {
  const at = floatsInABody * i;
  return { centre: new Vector3().fromArray(geometry, at), half: new Vector3().fromArray(geometry, at + 7) };
}

/** Puts the bodies of a frame among some shapes. Their owners number them across the kinds. */
export function pose(shapes: Shapes, troupes: Troupe[], dimSleepers: boolean): void {
  const color = new Color();
  let owner = 0;
  shapes.refill(() => {
    for (const { solid } of troupes) {
      const part = (i: number): number => (solid.colors[i] ?? 0) / 255;
      for (let i = 0; i < solid.count; i++, owner++) {
        const flags = solid.flags[i] ?? 0;
        color.setRGB(part(4 * i), part(4 * i + 1), part(4 * i + 2), SRGBColorSpace);
        if (dimSleepers && flags & asleep) {
          color.lerp(dormant, 0.93);
        }
        if (part(4 * i + 3) > 0) {
          shapes.put(owner, flags & ~asleep, solid.geometry, floatsInABody * i, color);
        }
      }
    }
  });
}

export function entityOf(troupes: Troupe[], owner: number): EntityRef | undefined {
  let i = owner;
  for (const { kind, solid } of troupes) {
    if (i < solid.count) {
      return { kind, id: idAt(solid, i) };
    }
    i -= solid.count;
  }
}

/** Where an entity is drawn, and its half extents. */
export function locate(troupes: Troupe[], entity?: EntityRef): ReturnType<typeof ballAt> | undefined {
  const solid = troupes.find(({ kind }) => kind === entity?.kind)?.solid;
  for (let i = 0; solid && i < solid.count; i++) {
    if (idAt(solid, i) === entity?.id) {
      return ballAt(solid, i);
    }
  }
}

/** Lines from some of the bodies that are still in the world, to where each is seen from. */
export function sightlines(troupes: Troupe[], eyeOf: (at: Vector3) => Vector3): Sightline[] {
  const lines: Sightline[] = [];
  for (const { solid } of troupes) {
    for (let i = 0; i < solid.count; i += Math.ceil(solid.count / mostSightlines)) {
      const { centre, half } = ballAt(solid, i);
      const way = eyeOf(centre).sub(centre);
      if (centre.y >= solid.focus[0][1]) {
        lines.push({ reach: way.length(), ray: new Ray(centre, way.normalize()), top: centre.y + half.y });
      }
    }
  }
  return lines;
}
