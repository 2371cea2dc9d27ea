import { expect, test } from "vitest";
import type { BodyStatus, Triple, WorldStatus } from "../live/protocol";
import { type Click, intentOf } from "./aim";

const body = (label: string, id: number, pos: Triple): BodyStatus => {
  return { label, kind: "bodies", id, pos, form: 0, rot: [0, 0, 0, 1], half: [1, 1, 1], asleep: false };
};

const world: WorldStatus = {
  scenery: "",
  bodies: [body("guard", 0, [9, 0, 9]), body("player", 1, [1, 0, 2]), body("crate", 2, [3, 0, 4])],
  actors: [
    { label: "guard", busy: false },
    { label: "player", busy: false },
  ],
  minds: [{ body: "guard", sees: [], goals: [], beliefs: [] }],
  verbs: [
    { verb: "move", effect: "drive", maxDistance: 3, targets: ["point", "zone"] },
    { verb: "climb", effect: "climb", maxDistance: 3, targets: ["point", "zone"] },
    { verb: "use", effect: "episode", maxDistance: 2, targets: ["body", "zone"] },
  ],
};
const onCrate = { x: 2.5, z: 4, entity: { kind: "bodies", id: 2 } };

test.each<[string, string, Click, object]>([
  ["a body is ground to a verb that takes none", "move", onCrate, { x: 2.5, z: 4 }],
  ["a climb goes to the middle of a body", "climb", onCrate, { x: 3, z: 4 }],
  ["a view along z keeps the actor's depth", "move", { x: 5 }, { x: 5, z: 2 }],
  ["a body comes before its zone", "use", { ...onCrate, zone: "store" }, { body: "crate" }],
  ["the actor is no target of its own", "use", { entity: { kind: "bodies", id: 1 }, zone: "den" }, { zone: "den" }],
])("%s", (_, verb, click, target) => {
  expect(intentOf(click, verb, world)).toEqual({ kind: "intent", verb, actor: "player", target });
});

test("a click on the sky says what to click", () => {
  expect(intentOf({}, "move", world)).toBe("move needs a click on the ground");
});
