import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import type * as Binding from "../binding/src";
import { openPage, orrery, serveFiles } from "./harness";

const built = (folder: string): string => fileURLToPath(new URL(`../binding/${folder}`, import.meta.url));

const barePage = {
  "index.html": `<link rel="icon" href="data:,"><script type="module">window.binding = await import("./index.js")</script>`,
};
declare const binding: typeof Binding;

async function openBare(made: Record<string, string> = {}): ReturnType<typeof openPage> {
  const opened = await openPage(serveFiles(built("dist"), { ...barePage, ...made }));
  await opened.page.waitForFunction("window.binding");
  return opened;
}

/** Clicks the canvas at the point that a name is pinned to. */
async function clickOn(page: Page, name: string): Promise<void> {
  const position = await page.evaluate((name) => {
    const tag = [...document.querySelectorAll<HTMLElement>("#tags span")].find((tag) => tag.textContent === name);
    return { x: tag?.offsetLeft ?? 0, y: tag?.offsetTop ?? 0 };
  }, name);
  await page.locator("canvas").click({ position });
}

const idle = (page: Page): Promise<unknown> =>
  page.evaluate(async () => {
    do {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    } while (document.getElementById("doing")?.textContent);
  });

test("the example game plays the crate puzzle to its goal, and its log replays on the command line", async () => {
  const { page, close } = await openPage(serveFiles(built("example/dist")));
  await page.getByRole("heading", { name: "Crate puzzle" }).waitFor();
  const press = async (key: string, times = 1): Promise<void> => {
    for (let i = 0; i < times; i++) {
      await page.keyboard.press(key);
      await idle(page);
    }
  };
  const aim = async (key: string, name: string): Promise<void> => {
    await page.keyboard.press(key);
    await clickOn(page, name);
    await idle(page);
  };

  await aim("g", "crate");
  expect(await page.getByRole("alert").textContent()).toMatch(/^Cannot pick-up: no clear path: fence/);
  await press("ArrowRight", 3);
  await aim("g", "crate");
  await press("ArrowDown", 2);
  await press("ArrowLeft", 5);
  await press("Space");
  await aim("c", "crate");
  expect(await page.getByText(/^Solved in/).count()).toBe(0);
  await aim("c", "loft");
  expect(await page.getByRole("alert").textContent()).toBe("");
  await page.getByText(/^Solved in/).waitFor();
  const [tick, hash] = await page.locator("#tick, #hash").allTextContents();

  const folder = await mkdtemp(join(tmpdir(), "binding-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download the log" }).click(),
  ]);
  await download.saveAs(join(folder, "game.log"));
  await close();
  const replay = async (...flags: string[]): Promise<unknown> =>
    JSON.parse(await orrery(["replay", join(folder, "game.log"), "--json", ...flags]));
  expect(await replay()).toMatchObject({ model: "crate-puzzle", metrics: { solved: true } });
  expect(await replay("--to", tick ?? "")).toMatchObject({ hash });
});

test("a page changes a world by admitted intents alone, and ends on the hash of the command line", async () => {
  const { page, close } = await openBare();
  const content = await readFile(new URL("../../models/worlds/watcher.json", import.meta.url), "utf8");
  const seen = await page.evaluate(async (content) => {
    const world = await new binding.Host({ folder: "engine" }).open(
      { name: "watcher.json", content },
      { paused: true },
    );
    world.onFrame(({ bodies }) => Object.assign(bodies.get("player")?.pos ?? [], [9, 9, 9]));
    await world.step(32);
    const verdict = await world.propose({ verb: "fly", actor: "player", target: { x: 0, z: 0 } });
    await world.step(32);
    const { tick, hash, minds, actors } = world.frame;
    return { verdict, tick, hash, minds, actors: [...actors.keys()] };
  }, content);
  await close();
  const { hash } = JSON.parse(await orrery(["run", "../models/worlds/watcher.json", "--steps", "64", "--json"]));
  expect(seen).toMatchObject({ verdict: { admitted: false, reason: expect.stringContaining("fly") }, tick: 64, hash });
  expect(seen.actors).toEqual(["player", "watcher"]);
  expect(seen.minds.find(({ body }) => body === "watcher")?.beliefs).toContainEqual(
    expect.objectContaining({ subject: { body: "gem" }, key: "at", value: "shrine" }),
  );
});

test("the watchdog stops a model that hangs, and the page goes on with a new engine", async () => {
  const { page, close } = await openBare();
  const seen = await page.evaluate(async () => {
    const failure = (error: Binding.EngineError): string => `${error.code}: ${error.message}`;
    // The test beats the watchdog's time, so that a slow machine cannot pass for a hang.
    let beat = (): void => {};
    let heard = (): void => {};
    Object.assign(window, {
      setInterval: (tick: () => void) => {
        beat = tick;
      },
      Worker: class extends Worker {
        constructor(url: URL) {
          super(url);
          this.addEventListener("message", () => heard());
        }
      },
    });
    const host = new binding.Host({ folder: "engine" });
    const before = await host.open({ builtin: "crate-puzzle" }, { paused: true });
    for (let idle = 0; idle < 30; idle++) {
      await new Promise<void>((answered) => {
        heard = answered;
        beat();
      });
    }
    await before.pause();

    const told = new Promise((tell) => before.onFailure((error) => tell(error.code)));
    // Starlark's limit counts steps, and each of these is long.
    const content = 'text = "ab" * 5000000\ncounts = [text.count("ba") for _ in range(100000)]\n';
    const hanging = host.open({ name: "hang.star", content }).catch(failure);
    let hung: unknown;
    while (!hung) {
      beat();
      hung = await Promise.race([hanging, new Promise((wake) => setTimeout(wake, 100))]);
    }

    const after = await host.open({ builtin: "crate-puzzle" }, { paused: true });
    const stale = await before.step().catch(failure);
    return { hung, told: await told, stale, same: after.frame.hash === before.frame.hash };
  });
  const restarted = expect.stringMatching(/^restarted: the engine did not answer for 15 s/);
  expect(seen).toEqual({ hung: restarted, told: "restarted", stale: restarted, same: true });
  await close();
});

test("an engine that is missing or damaged says which file is at fault", async () => {
  const empty = "\0asm\x01\0\0\0";
  const { page, errors, close } = await openBare({
    "damaged/orrery.wasm": "<!doctype html>",
    "alone/orrery.wasm": empty,
  });
  const messages = await page.evaluate(() =>
    Promise.all(
      ["nowhere", "damaged", "alone"].map((folder) =>
        new binding.Host({ folder }).open({ builtin: "summit" }).catch((error) => `${error.code}: ${error.message}`),
      ),
    ),
  );
  expect(messages).toEqual([
    expect.stringMatching(/^no-engine: .* 404 for .*nowhere\/orrery.wasm/),
    expect.stringMatching(/^no-engine: .*damaged\/orrery.wasm cannot be compiled/),
    expect.stringMatching(/^no-engine: .*alone\/orrery-worker.js cannot be loaded/),
  ]);
  expect(errors.splice(0).filter((error) => !error.includes("404"))).toEqual([]);
  await close();
});
