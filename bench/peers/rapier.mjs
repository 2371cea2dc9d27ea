// Runs a world file of boxes in Rapier: node rapier.mjs PACKAGE step|save|restore WORLD STEPS
// Prints the seconds of the task, and the heights of the lowest and the highest body.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [folder, task, path, steps] = process.argv.slice(2);
const exported = createRequire(import.meta.url)(folder);
const rapier = exported.default ?? exported;
await rapier.init();

function simulate(count) {
  const file = JSON.parse(readFileSync(path, "utf8"));
  const world = new rapier.World({ x: 0, y: -9.81, z: 0 });
  world.timestep = 1 / 64;
  for (const wall of file.colliders) {
    const along = (sign) => [..."XYZ"].map((axis) => (wall[`max${axis}`] + sign * wall[`min${axis}`]) / 2);
    world.createCollider(
      rapier.ColliderDesc.cuboid(...along(-1))
        .setTranslation(...along(1))
        .setFriction(0.5),
    );
  }
  for (const { x, y, z, hx, hy, hz, qx = 0, qy = 0, qz = 0, qw = 1 } of file.bodies) {
    const body = rapier.RigidBodyDesc.dynamic().setTranslation(x, y, z).setRotation({ x: qx, y: qy, z: qz, w: qw });
    world.createCollider(
      rapier.ColliderDesc.cuboid(hx, hy, hz).setFriction(0.5),
      world.createRigidBody(body.setCanSleep(file.sleep)),
    );
  }
  for (let step = 0; step < count; step++) world.step();
  return world;
}

function timed(work) {
  const began = performance.now();
  const result = work();
  return [(performance.now() - began) / 1000, result];
}

simulate(64).free(); // so that compiling is not timed
let [seconds, world] = timed(() => simulate(Number(steps)));
if (task !== "step") {
  seconds = Infinity;
  for (let round = 0; round < 20; round++) {
    const [save, snapshot] = timed(() => world.takeSnapshot());
    world.free();
    const [restore, restored] = timed(() => rapier.World.restoreSnapshot(snapshot));
    world = restored;
    seconds = Math.min(seconds, { save, restore }[task]);
  }
}
const heights = world.bodies.getAll().map((body) => body.translation().y);
console.log(seconds, Math.min(...heights), Math.max(...heights));
