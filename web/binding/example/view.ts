import type { Body, Frame, Scenery, Shape, Vec3 } from "orrery-binding";
import { add, type Bounds, backToFront, boundsOf, Camera, dot, normalOf, pointOf, sidesOf, toEye } from "./space";

/** Hue, saturation and lightness. */
type Tint = readonly [number, number, number];

const tints = {
  ground: [95, 22, 68],
  earth: [28, 18, 58],
  stone: [32, 30, 72],
  wall: [218, 20, 60],
  player: [40, 92, 62],
  other: [272, 62, 70],
  loose: [20, 58, 58],
} as const;
const toSun: Vec3 = [-0.3, 0.85, 0.43];

interface Thing extends Bounds {
  /** Those that face the eye. */
  faces: Vec3[][];
  tint: Tint;
  body?: Body;
}

/** What lies under a pixel. */
export interface Spot {
  at: Vec3;
  body?: string;
}

function thingOf(faces: Vec3[][], tint: Tint, body?: Body): Thing {
  return { ...boundsOf(faces.flat()), faces: faces.filter((face) => dot(normalOf(face), toEye) > 0), tint, body };
}

const isWall = ({ rot, half: [x, y, z] }: Shape): boolean =>
  rot[0] === 0 && rot[2] === 0 && Math.min(x, z) <= (y > 1.2 ? 0.5 : y > 0.6 ? 0.15 : 0);

/** Cuts walls down, as in a doll's house: those in front to a kerb, and those at the back to the height of the rest. */
function stageOf({ statics, triangles }: Scenery): { back: Thing[]; statics: Thing[]; terrain: Thing[] } {
  const terrain = terrainOf(triangles);
  const blocks = statics
    .filter((shape) => !isWall(shape))
    .map((shape) => thingOf(sidesOf(shape), shape.pos[1] + shape.half[1] <= 0 ? tints.ground : tints.stone));
  const { min, max } = boundsOf([...terrain, ...blocks].flatMap(({ min, max }) => [min, max]));
  const back: Thing[] = [];
  for (const wall of statics.filter(isWall)) {
    const across = wall.half[0] < wall.half[2] ? 0 : 2;
    const atBack = wall.pos[across] - wall.half[across] <= min[across] + 0.01;
    const inFront = wall.pos[across] + wall.half[across] >= max[across] - 0.01;
    const height = atBack ? Math.max(max[1], 1) : inFront ? 0.12 : 0.7;
    const cut = Math.max(wall.half[1] - height / 2, 0);
    const shown = { ...wall, pos: add(wall.pos, [0, -cut, 0]), half: add(wall.half, [0, -cut, 0]) };
    (atBack && terrain.length > 0 ? back : blocks).push(thingOf(sidesOf(shown), tints.wall));
  }
  return { back: backToFront(back), statics: blocks, terrain };
}

/** Its triangles from the back to the front, and a skirt under the two edges that face the eye. */
function terrainOf(corners: Float32Array): Thing[] {
  const corner = (i: number): Vec3 => [corners[i] ?? 0, corners[i + 1] ?? 0, corners[i + 2] ?? 0];
  const faces = Array.from({ length: corners.length / 9 }, (_, i) => [0, 3, 6].map((at) => corner(9 * i + at)));
  const { min, max } = boundsOf(faces.flat());
  const twoSided = (face: Vec3[], tint: Tint): Thing => thingOf([face, face.toReversed()], tint);
  const skirt = faces.flatMap((face) =>
    ([0, 2] as const).flatMap((axis) => {
      const edge = face.filter((point) => point[axis] === max[axis]);
      const hem = edge.map(([x, , z]): Vec3 => [x, min[1] - 0.01, z]).reverse();
      return edge.length === 2 ? [twoSided([...edge, ...hem], tints.earth)] : [];
    }),
  );
  const slopes = faces.map((face) => {
    const height = Math.min(Math.max(boundsOf(face).max[1], 0), 5);
    return twoSided(
      face,
      Math.abs(normalOf(face)[1]) < Math.SQRT1_2 ? tints.earth : [105 - 10 * height, 28, 58 + 6 * height],
    );
  });
  const depth = (thing: Thing): number => dot([thing.min[0], 0, thing.min[2]], toEye);
  return [...slopes.sort((a, b) => depth(a) - depth(b)), ...skirt];
}

/** Draws frames on a canvas, with the names of bodies and zones as elements over it. */
export class View {
  private scenery?: Scenery;
  private stage: ReturnType<typeof stageOf> = { back: [], statics: [], terrain: [] };
  private drawn: Thing[] = [];
  private camera = new Camera([], 1, 1);
  private readonly pen: CanvasRenderingContext2D;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly tags: HTMLElement,
  ) {
    const pen = canvas.getContext("2d");
    if (!pen) {
      throw new Error("this browser cannot draw on a canvas");
    }
    this.pen = pen;
  }

  draw(frame: Frame, player?: string, aim?: Vec3): void {
    this.fit(frame);
    const { back, terrain, statics } = this.stage;
    const bodies = [...frame.bodies.values()].map((body) => {
      const tint = body.label === player ? tints.player : frame.actors.has(body.label) ? tints.other : tints.loose;
      return thingOf(sidesOf(body), tint, body);
    });
    // A zone is a mat on its own floor.
    const mats = frame.scenery.zones.map(({ name, min, max }) => {
      const y = (this.groundAt([(min[0] + max[0]) / 2, max[1], (min[2] + max[2]) / 2], min[1]) ?? min[1]) + 0.01;
      const mat: Vec3[] = [
        [min[0], y, min[2]],
        [min[0], y, max[2]],
        [max[0], y, max[2]],
        [max[0], y, min[2]],
      ];
      return { ...thingOf([mat], frame.goal ? [150, 70, 60] : [205, 55, 74]), name };
    });
    this.drawn = [...back, ...terrain, ...backToFront<Thing>([...statics, ...mats, ...bodies])];
    for (const thing of this.drawn) {
      this.paint(thing);
    }
    // Whatever hides a body, its ghost shows through.
    this.pen.globalAlpha = 0.3;
    for (const thing of this.drawn.filter(({ body }) => body)) {
      this.paint(thing);
    }
    this.pen.globalAlpha = 1;
    if (aim) {
      const radius = 0.14 * this.camera.scale;
      this.pen.beginPath();
      this.pen.ellipse(...this.camera.project(aim), radius, radius * toEye[1], 0, 0, 2 * Math.PI);
      this.pen.strokeStyle = "#fff";
      this.pen.stroke();
    }
    this.tags.replaceChildren(
      ...mats.map(({ name, min, max }) =>
        this.tag("zone", name, [(min[0] + max[0]) / 2, min[1], max[2] - Math.min(0.2, max[2] - min[2])]),
      ),
      ...[...frame.bodies.values()].map((body) => this.tag("body", body.label, pointOf(body, [0, 1, 0]))),
    );
  }

  spotAt(x: number, y: number): Spot | undefined {
    for (const { faces, body } of this.drawn.toReversed()) {
      const at = faces.map((face) => this.camera.hit(face, x, y)).find(Boolean);
      if (at) {
        return { at, body: body?.label };
      }
    }
    return undefined;
  }

  /** The top of the highest static below a point, and not below `lowest`. */
  private groundAt([x, y, z]: Vec3, lowest: number): number | undefined {
    const tops = [...this.stage.statics, ...this.stage.terrain]
      .filter(
        ({ min, max }) => min[0] <= x && x <= max[0] && min[2] <= z && z <= max[2] && lowest <= max[1] && max[1] < y,
      )
      .map(({ max }) => max[1]);
    return tops.length > 0 ? Math.max(...tops) : undefined;
  }

  private fit({ scenery, bodies }: Frame): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [columns, rows] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (scenery !== this.scenery || columns !== this.canvas.width || rows !== this.canvas.height) {
      this.scenery = scenery;
      this.stage = stageOf(scenery);
      const corners = Object.values(this.stage)
        .flat()
        .flatMap(({ faces }) => faces.flat());
      const heads = [...bodies.values()].map(({ pos }) => add(pos, [0, 1, 0]));
      this.camera = new Camera([...corners, ...heads], width, height);
      Object.assign(this.canvas, { width: columns, height: rows });
    }
    this.pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.pen.clearRect(0, 0, width, height);
    this.pen.lineJoin = "round";
  }

  private paint({ faces, tint: [hue, saturation, lightness], body }: Thing): void {
    const { pen, camera } = this;
    const shade = (light: number): string => `hsl(${hue} ${saturation}% ${lightness * light}%)`;
    if (body && body.form !== "box") {
      const reach = body.form === "capsule" ? 1 - body.half[0] / body.half[1] : 0;
      for (const [inset, light] of [
        [0, 0.6],
        [3, 1],
      ] as const) {
        pen.beginPath();
        pen.moveTo(...camera.project(pointOf(body, [0, -reach, 0])));
        pen.lineTo(...camera.project(pointOf(body, [0, reach + 1e-3, 0])));
        Object.assign(pen, {
          lineCap: "round",
          lineWidth: 2 * body.half[0] * camera.scale - inset,
          strokeStyle: shade(light),
        });
        pen.stroke();
      }
      pen.lineWidth = 1;
      return;
    }
    for (const face of faces) {
      const light = 0.66 + 0.4 * dot(normalOf(face), toSun);
      pen.beginPath();
      for (const corner of face) {
        pen.lineTo(...camera.project(corner));
      }
      pen.closePath();
      Object.assign(pen, { fillStyle: shade(light), strokeStyle: shade(light * (body ? 0.6 : 0.9)) });
      pen.fill();
      pen.stroke();
    }
  }

  private tag(className: string, textContent: string, at: Vec3): HTMLElement {
    const tag = Object.assign(document.createElement("span"), { className, textContent });
    const [x, y] = this.camera.project(at);
    Object.assign(tag.style, { left: `${x}px`, top: `${y}px` });
    return tag;
  }
}
