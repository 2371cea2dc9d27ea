import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openPage, openStudio, orrery, type Studio, startServer } from "./harness";

interface Move {
  verb: string;
  target: { x?: number; z?: number };
}

const keys: Record<string, string> = { move: "m", climb: "c", "pick-up": "g", drop: "d" };
const crate = { x: 2, z: -1 };
const often = { interval: 30 };

let folder: string;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "orrery-host-"));
});
afterAll(() => rm(folder, { recursive: true }));

function openHost(world: string): Promise<Studio> {
  const server = startServer([world, "--log", join(folder, `${world}.log`)], "host");
  return openPage(server, "", { viewport: { width: 900, height: 480 } });
}

/** Looks down on the crate puzzle, and returns what clicks a place. The names of the zones give the scale. */
async function fromAbove(page: Page): Promise<(x: number, z: number) => Promise<void>> {
  const middleOf = async (zone: string): Promise<[number, number]> => {
    const {
      x = 0,
      y = 0,
      width = 0,
      height = 0,
    } = (await page.locator(".solid-label", { hasText: zone }).boundingBox()) ?? {};
    return [x + width / 2, y + height / 2];
  };
  const slope = async (): Promise<number> => {
    const [loft, store] = [await middleOf("loft"), await middleOf("store")];
    return (store[1] - loft[1]) / (store[0] - loft[0]);
  };
  await middleOf("loft");
  await page.keyboard.press("y");
  // The loft's middle is at (-2, 0), and the store's at (1.925, -0.625).
  await expect.poll(slope, often).toBeCloseTo(-0.625 / 3.925, 2);
  const [loft, store] = [await middleOf("loft"), await middleOf("store")];
  const scale = (store[0] - loft[0]) / 3.925;
  return (x, z) => page.mouse.click(loft[0] + (x + 2) * scale, loft[1] + z * scale);
}

test("the crate puzzle is played to its goal by keys and clicks, and its log replays", async () => {
  const { page, server, close } = await openHost("crate-puzzle");
  const log = join(folder, "crate-puzzle.log");
  const text = (id: string): Promise<string | null> => page.getByTestId(id).textContent();
  const state = async (): Promise<string> => `${await text("at")} ${await text("carrying")}`;
  const click = await fromAbove(page);
  const choose = async (verb: string): Promise<void> => {
    await page.keyboard.press(keys[verb] ?? "");
    await page.getByRole("button", { name: verb, pressed: true }).waitFor();
  };

  await choose("pick-up");
  await click(0, 0);
  await page.getByText("pick-up needs a click on a body").waitFor();
  await choose("climb");
  await click(-2, 1);
  await expect.poll(() => text("refusal"), often).toContain("too high");

  const solution = new URL("../../models/worlds/testdata/crate-puzzle.json", import.meta.url);
  for (const { verb, target } of JSON.parse(await readFile(solution, "utf8")) as Move[]) {
    await choose(verb);
    // The action may begin and end between two looks, but it moves the actor or its load.
    const before = await state();
    await click(target.x ?? crate.x, target.z ?? crate.z);
    await expect.poll(state, often).not.toBe(before);
    await expect.poll(() => text("doing"), often).toBe("nothing");
  }
  await page.getByText("Goal reached").waitFor();
  expect(await text("zone")).toBe("loft");

  await server.stop();
  await page.getByRole("alert").filter({ hasText: "The host stopped" }).waitFor();
  const replayed = JSON.parse(await orrery(["replay", log, "--json"]));
  expect(replayed.metrics.solved).toBe(true);
  await expect.poll(() => text("step")).toBe(String(replayed.steps));
  expect(await text("hash")).toBe(replayed.hash);
  await close();
});

test("a mind's beliefs stand beside the picture", async () => {
  const { page, close } = await openHost("watcher");
  await page
    .getByRole("region", { name: "The mind of watcher" })
    .getByText(/^gem is at /)
    .waitFor();
  await close();
});

test("the studio takes the same keys and clicks", async () => {
  const { page, close } = await openStudio({ hash: "#/run/crate-puzzle", reducedMotion: "reduce" });
  await page.locator(".solid-label", { hasText: "loft" }).waitFor();
  const canvas = page.getByRole("img", { name: /3D scene/ });
  await canvas.press("d");
  await page.getByRole("button", { name: "drop", pressed: true }).waitFor();
  await canvas.click();
  await page.getByRole("alert").filter({ hasText: "hands empty" }).waitFor();
  await close();
});
