import { Box3, type Camera, OrthographicCamera, PerspectiveCamera, Spherical, Vector3 } from "three";
import type { Triple } from "../../live/protocol";
import { clamp, type Point } from "../viewport";

/** In perspective, or in parallel from the positive end of an axis. */
export type Projection = "perspective" | "x" | "y" | "z";

const fieldOfView = 32;
const slope = Math.tan((fieldOfView * Math.PI) / 360);
/** Where a picture file looks from. */
const firstAngle = new Spherical().setFromCartesianCoords(0.48, 0.47, 0.74);
const radiansPerPixel = 0.006;
const margin = 1.06;

/** Where a camera is. Views that share one move together. */
export class Rig {
  /** What it was last fitted to. Empty until then. */
  readonly focus = new Box3();
  readonly target = new Vector3();
  projection: Projection = "perspective";
  /** Over what just shows the focus. */
  zoom = 1;
  private readonly angle = firstAngle.clone();
  private readonly listeners = new Set<() => void>();

  /** Returns the function that removes the listener. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  get radius(): number {
    return Math.max(this.focus.getSize(new Vector3()).length() / 2, 1e-6);
  }

  /** Shows the whole of a box, from the first angle. */
  fit(corners: [Triple, Triple]): void {
    this.angle.copy(firstAngle);
    this.zoom = 1;
    this.frame(corners);
  }

  /** Looks at another box, with the same angle and zoom. */
  frame([low, high]: [Triple, Triple]): void {
    this.focus.set(new Vector3(...low), new Vector3(...high)).getCenter(this.target);
    this.changed();
  }

  project(projection: Projection): void {
    this.projection = projection;
    this.changed();
  }

  turn([across, down]: Point): void {
    this.angle.theta -= across * radiansPerPixel;
    this.angle.phi = clamp(this.angle.phi - down * radiansPerPixel, 0.02, Math.PI / 2 - 0.02);
    this.changed();
  }

  /** Moves the picture by some pixels, in a view of a size. */
  pan([across, down]: Point, [width, height]: Point): void {
    const { quaternion } = this.camera(width / height);
    const unit = (2 * this.halfHeight(width / height)) / height;
    this.target.add(new Vector3(-across * unit, down * unit, 0).applyQuaternion(quaternion));
    this.changed();
  }

  magnify(factor: number): void {
    this.zoom = clamp(this.zoom * factor, 0.05, 200);
    this.changed();
  }

  aim(at: Vector3): void {
    if (!at.equals(this.target)) {
      this.target.copy(at);
      this.changed();
    }
  }

  camera(aspect: number): Camera {
    const { projection, radius } = this;
    const half = this.halfHeight(aspect);
    const parallel = projection !== "perspective";
    // In parallel it stands far off, to be outside a wide floor.
    const distance = parallel ? 200 * radius : half / slope;
    const camera = parallel
      ? new OrthographicCamera(-half * aspect, half * aspect, half, -half, 0, 2 * distance)
      : new PerspectiveCamera(fieldOfView, aspect, distance / 50, 4 * distance + 20 * radius);
    return this.placed(camera, this.angle, distance);
  }

  private placed(camera: Camera, angle: Spherical, distance: number): Camera {
    const { projection, target } = this;
    if (projection === "perspective") {
      camera.position.setFromSphericalCoords(distance, angle.phi, angle.theta);
    } else {
      camera.position[projection] = distance;
    }
    if (projection === "y") {
      camera.up.set(0, 0, -1);
    }
    camera.position.add(target);
    camera.lookAt(target);
    camera.updateMatrixWorld();
    return camera;
  }

  /** Half the height of what shows at the target. It is fitted from the first angle, so turning never zooms. */
  private halfHeight(aspect: number): number {
    const back = this.placed(new PerspectiveCamera(), firstAngle, 1).quaternion.invert();
    const { x, y, z } = this.focus.getSize(new Vector3()).divideScalar(2);
    const nearer = this.projection === "perspective" ? slope : 0;
    let half = 1e-6;
    for (let i = 0; i < 8; i++) {
      const corner = new Vector3(i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z).applyQuaternion(back);
      half = Math.max(half, Math.max(Math.abs(corner.x) / aspect, Math.abs(corner.y)) + nearer * corner.z);
    }
    return (margin * half) / this.zoom;
  }

  private changed(): void {
    for (const listener of [...this.listeners]) {
      listener();
    }
  }
}
