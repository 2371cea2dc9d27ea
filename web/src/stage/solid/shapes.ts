import {
  BoxGeometry,
  type BufferGeometry,
  type Color,
  CylinderGeometry,
  Group,
  InstancedMesh,
  type Material,
  Matrix4,
  MeshLambertMaterial,
  type MeshLambertMaterialParameters,
  Quaternion,
  type Raycaster,
  SphereGeometry,
  Vector3,
} from "three";

export const boxForm = 0;
const sphereForm = 1;

const matrix = new Matrix4();
const pos = new Vector3();
const rot = new Quaternion();
const half = new Vector3();
const shaft = new Vector3();

/** Copies of one geometry, each with the number of what it belongs to. */
class Batch {
  mesh: InstancedMesh;
  readonly owners: number[] = [];

  constructor(
    private readonly group: Group,
    geometry: BufferGeometry,
    material: Material,
  ) {
    this.mesh = this.mount(geometry, material, 64);
  }

  add(owner: number, color: Color): void {
    const old = this.mesh;
    const index = this.owners.push(owner) - 1;
    if (index === old.instanceMatrix.count) {
      this.mesh = this.mount(old.geometry, old.material, 4 * index);
      this.mesh.instanceMatrix.set(old.instanceMatrix.array);
      this.mesh.setColorAt(0, color);
      this.mesh.instanceColor?.set(old.instanceColor?.array ?? []);
      old.removeFromParent().dispose();
    }
    this.mesh.setMatrixAt(index, matrix);
    this.mesh.setColorAt(index, color);
  }

  finish(): void {
    const { mesh, owners } = this;
    mesh.count = owners.length;
    mesh.visible = owners.length > 0;
    mesh.boundingSphere = null;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) {
      mesh.instanceColor.needsUpdate = true;
    }
  }

  private mount(geometry: BufferGeometry, material: Material | Material[], room: number): InstancedMesh {
    const mesh = new InstancedMesh(geometry, material, room);
    mesh.castShadow = [material].flat().every(({ transparent }) => !transparent);
    mesh.receiveShadow = mesh.castShadow;
    mesh.frustumCulled = false;
    mesh.visible = false;
    mesh.count = 0;
    this.group.add(mesh);
    return mesh;
  }
}

/** A line along each edge tells boxes of one colour apart, and is most of what shows of a clear one. */
function edged(material: MeshLambertMaterial): Material {
  material.defines = { USE_UV: "" };
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(
      "#include <color_fragment>",
      `#include <color_fragment>
      vec2 pixels = min(vUv, 1.0 - vUv) / max(fwidth(vUv), 1e-9);
      float edge = clamp(1.4 - min(pixels.x, pixels.y), 0.0, 1.0);
      diffuseColor.rgb *= 1.0 - 0.55 * edge * step(1.0, opacity);
      diffuseColor.a = max(opacity, 0.5 * edge);`,
    );
  };
  return material;
}

/** Any number of boxes, spheres and capsules, in three draw calls. */
export class Shapes extends Group {
  private readonly boxes: Batch;
  private readonly spheres: Batch;
  private readonly shafts: Batch;

  constructor(look: MeshLambertMaterialParameters = {}) {
    super();
    const smooth = new MeshLambertMaterial(look);
    this.boxes = new Batch(this, new BoxGeometry(2, 2, 2), edged(new MeshLambertMaterial(look)));
    this.spheres = new Batch(this, new SphereGeometry(1, 24, 16), smooth);
    this.shafts = new Batch(this, new CylinderGeometry(1, 1, 2, 24, 1, true), smooth);
  }

  private get batches(): Batch[] {
    return [this.boxes, this.spheres, this.shafts];
  }

  /** Replaces all the shapes by those that `fill` puts. */
  refill(fill: () => void): void {
    for (const { owners } of this.batches) {
      owners.length = 0;
    }
    fill();
    for (const batch of this.batches) {
      batch.finish();
    }
  }

  /** Adds a shape whose pos, rot and half start at an offset among some floats. */
  put(owner: number, form: number, floats: ArrayLike<number>, offset: number, color: Color): void {
    pos.fromArray(floats, offset);
    rot.fromArray(floats, offset + 3);
    half.fromArray(floats, offset + 7);
    if (form === boxForm || form === sphereForm) {
      matrix.compose(pos, rot, half);
      (form === boxForm ? this.boxes : this.spheres).add(owner, color);
      return;
    }
    half.y = Math.max(half.y - half.x, 1e-6 * half.x);
    matrix.compose(pos, rot, half);
    this.shafts.add(owner, color);
    shaft.set(0, half.y, 0).applyQuaternion(rot);
    half.y = half.x;
    for (const way of [1, -2]) {
      matrix.compose(pos.addScaledVector(shaft, way), rot, half);
      this.spheres.add(owner, color);
    }
  }

  /** Where a ray meets them, in no order. */
  hits(ray: Raycaster): { owner?: number; distance: number }[] {
    return this.batches.flatMap(({ mesh, owners }) =>
      ray.intersectObject(mesh).map(({ instanceId = 0, distance }) => ({ owner: owners[instanceId], distance })),
    );
  }

  free(): void {
    for (const { mesh } of this.batches) {
      mesh.geometry.dispose();
      (mesh.material as Material).dispose();
      mesh.dispose();
    }
  }
}
