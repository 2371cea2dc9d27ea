import { expect, test } from "vitest";
import { type Engine, EngineError } from "../live/engine";
import type { FollowedFile } from "../live/protocol";
import { Drafts } from "./drafts";
import { Follower, inConflict } from "./follower";

/** Storage with room for so many keys. */
function storage(room = Number.POSITIVE_INFINITY, items = new Map<string, string>()): () => Storage {
  const fake = {
    get length() {
      return items.size;
    },
    key: (i: number) => [...items.keys()][i] ?? null,
    getItem: (key: string) => items.get(key) ?? null,
    removeItem: (key: string) => void items.delete(key),
    clear: () => items.clear(),
    setItem(key: string, value: string) {
      if (!items.has(key) && items.size >= room) {
        throw new Error("full");
      }
      items.set(key, value);
    },
  };
  return () => fake;
}

const texts = (drafts: Drafts): string[] =>
  drafts.store
    .getState()
    .all.map((draft) => draft.source)
    .sort();

test("a draft stored as version 1 is read, and anything else is left alone", () => {
  const items = new Map([
    ["orrery.draft.a", '{"version":1,"name":"ants","source":"x = 1\\n","like":"ants","changed":5}'],
    ["orrery.draft.b", "{cut sho"],
    ["orrery.draft.c", '{"version":2,"name":"later","source":""}'],
  ]);
  const { all } = new Drafts(storage(9, items)).store.getState();
  expect(all).toEqual([{ id: "a", name: "ants", source: "x = 1\n", like: "ants", changed: 5 }]);
  expect(items.size).toBe(3);
});

test("opening the same text twice makes one draft, until it is edited", () => {
  const drafts = new Drafts(storage());
  const { id } = drafts.open({ name: "life.star", source: "\uFEFFa\r\n" });
  expect(drafts.open({ name: "life", source: "a\n" }).id).toBe(id);
  drafts.change(id, { source: "b" });
  expect(drafts.open({ name: "life", source: "a\n" }).name).toBe("life 2");
});

test("two tabs that write one draft unaware of each other lose neither text", () => {
  const shared = storage();
  const one = new Drafts(shared);
  const { id } = one.open({ name: "m", source: "start" });
  const two = new Drafts(shared);
  one.change(id, { source: "one" });
  two.change(id, { source: "two" });
  expect(texts(new Drafts(shared))).toEqual(["one", "two"]);
});

test("with storage full a draft lives in memory, and is stored once there is room", () => {
  const small = storage(1);
  const drafts = new Drafts(small);
  const [first, second] = ["a", "b"].map((source) => drafts.open({ name: "m", source }).id);
  expect(drafts.store.getState().unkept).toEqual([second]);
  drafts.remove(first ?? "");
  expect(drafts.store.getState().unkept).toEqual([]);
  expect(texts(new Drafts(small))).toEqual(["b"]);
});

/** A follower of a file that changes without telling it. */
function following(source: string): { drafts: Drafts; follower: Follower; disk: FollowedFile; id: string } {
  const disk = { name: "m.star", source, revision: source };
  const call = async (op: string, args: FollowedFile): Promise<unknown> => {
    if (op === "hello") {
      return { file: { ...disk } };
    }
    if (args.revision !== disk.revision) {
      throw new EngineError({ code: "conflict", message: "changed" });
    }
    return Object.assign(disk, { source: args.source, revision: args.source });
  };
  const drafts = new Drafts(storage());
  const follower = new Follower({ call } as Engine, drafts);
  follower.receive(disk);
  return { drafts, follower, disk, id: "file:m.star" };
}

test.each(["mine", "disk"] as const)(
  "a save onto a newer file is a conflict, and keeping %s loses neither",
  async (keep) => {
    const { drafts, follower, disk, id } = following("old");
    drafts.change(id, { source: "mine" });
    Object.assign(disk, { source: "disk", revision: "disk" });
    await follower.save();
    await follower.save();
    expect(disk.source).toBe("disk");
    expect(inConflict(drafts.get(id), follower.store.getState())).toBe(true);
    follower.settle(keep);
    await follower.save();
    expect(disk.source).toBe(keep);
    expect(texts(drafts)).toEqual(["disk", "mine"]);
  },
);

test("a save keeps the file's line ends, and typing during it is no conflict", async () => {
  const { drafts, follower, disk, id } = following("a\r\n");
  drafts.change(id, { source: "b\n" });
  const saved = follower.save();
  await Promise.resolve();
  drafts.change(id, { source: "c\n" });
  expect(follower.receive(disk)).toBe(false);
  await saved;
  expect(disk.source).toBe("b\r\n");
  expect(drafts.get(id)).toMatchObject({ source: "c\n", base: "b\n" });
});
