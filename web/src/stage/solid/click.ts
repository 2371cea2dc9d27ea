import { Vector3 } from "three";
import type { Scenery } from "../../live/protocol";
import type { Click } from "../aim";
import type { Point } from "../viewport";
import type { SolidView } from "./view";

/** How far outside a zone a click on its floor may land. */
const slack = 0.05;

/** What a pixel of a view points at. */
export function clickAt(view: SolidView, at: Point, zones: Scenery["zones"]): Click {
  const { rig, size } = view;
  const hit = view.pick(at);
  const place: (number | undefined)[] = hit?.point ?? [];
  if (rig.projection !== "perspective") {
    // In parallel a pixel is a place even where nothing is drawn, but for its depth.
    const onScreen = new Vector3((2 * at[0]) / size[0] - 1, 1 - (2 * at[1]) / size[1], 0);
    const { x, y, z } = onScreen.unproject(rig.camera(size[0] / size[1]));
    const depth = { x: [undefined, y, z], y: [x, hit?.point[1], z], z: [x, y, undefined] };
    place.splice(0, 3, ...depth[rig.projection]);
  }
  const holds = ({ min, max }: Scenery["zones"][number]): boolean =>
    place.length > 0 &&
    place.every((v, i) => v === undefined || (v > (min[i] ?? 0) - slack && v < (max[i] ?? 0) + slack));
  return { x: place[0], z: place[2], entity: hit?.entity, zone: zones.find(holds)?.name };
}
