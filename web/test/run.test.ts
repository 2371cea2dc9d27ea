import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { openStudio, orrery, type Studio } from "./harness";

let folder: string;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "orrery-run-"));
});
afterAll(() => rm(folder, { recursive: true }));

const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });
const title = (page: Page, name: string): Promise<void> =>
  page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
const hashes = (page: Page): Promise<string[]> => page.getByTestId("hash").allTextContents();
const steps = (page: Page): Promise<number[]> =>
  page.getByTestId("step").evaluateAll((all) => all.map((one) => Number(one.getAttribute("data-value") ?? NaN)));
const hashOf = async (...args: string[]): Promise<string> => JSON.parse(await orrery([...args, "--json"])).hash;

async function drop(page: Page, name: string, text: string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
}

/** Downloads from the run's menu, and returns the file's path. */
async function download(page: Page, what: string): Promise<string> {
  await button(page, "Download").click();
  const item = page.getByRole("button", { name: new RegExp(`^${what} `) });
  const [file] = await Promise.all([page.waitForEvent("download"), item.click()]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

async function type(page: Page, name: string, text: string): Promise<void> {
  const box = page.getByRole("textbox", { name, exact: true });
  await box.fill(text);
  await box.press("Enter");
  await box.blur();
}

test("the first screen has a model running, and space pauses it", async () => {
  const { page, close } = await openStudio();
  await title(page, "Boids");
  await expect.poll(async () => (await steps(page))[0]).toBeGreaterThan(3);
  await page.keyboard.press("Space");
  await button(page, "Play").waitFor();
  await close();
});

describe("with reduced motion, so that every run opens paused", () => {
  let studio: Studio;
  let page: Page;
  beforeAll(async () => {
    studio = await openStudio({ reducedMotion: "reduce" });
    page = studio.page;
    await title(page, "Boids");
  });
  afterEach(() => expect(studio.errors.splice(0)).toEqual([]));
  afterAll(() => studio.close());

  async function open(builtin: string, named: string): Promise<void> {
    await page.goto(`${studio.url}#/run/${builtin}`);
    await title(page, named);
    await expect.poll(() => steps(page)).toEqual([0]);
  }

  test("the library is searched, and opens a model", async () => {
    await page.getByRole("link", { name: "Library" }).click();
    await page.getByRole("searchbox").fill("LIGHTNING trees");
    await expect.poll(() => page.getByRole("heading", { level: 3 }).allTextContents()).toEqual(["Forest fire"]);
    await page.getByRole("listitem").filter({ hasText: "Fires of every size" }).locator("img").waitFor();
    await page.getByRole("link", { name: "Open Forest fire" }).click();
    await title(page, "Forest fire");
    await expect.poll(() => hashes(page)).toEqual([await hashOf("run", "forest-fire", "--steps", "0")]);
  });

  test("scrubbing back gives the hash of the command line, and a reload keeps it", async () => {
    await open("life", "Life");
    await page.keyboard.press("Shift+ArrowRight");
    await page.keyboard.press("Shift+ArrowRight");
    await expect.poll(() => steps(page)).toEqual([20]);
    const timeline = page.getByRole("slider", { name: "Timeline" });
    await timeline.fill("8");
    await expect.poll(() => steps(page)).toEqual([8]);
    await timeline.press("ArrowLeft");
    const hash = await hashOf("run", "life", "--steps", "7");
    await expect.poll(() => hashes(page)).toEqual([hash]);
    await page.reload();
    await expect.poll(() => hashes(page)).toEqual([hash]);
  });

  test("a slider and the seed set what the flags do, and a bad value is refused", async () => {
    await open("percolation", "Percolation");
    await page.getByRole("slider", { name: "size slider" }).press("ArrowLeft");
    await type(page, "seed", "9");
    const hash = await hashOf("run", "percolation", "--steps", "0", "--set", "size=120", "--seed", "9");
    await expect.poll(() => hashes(page)).toEqual([hash]);
    await type(page, "p", "7");
    await expect.poll(() => page.getByRole("alert").textContent()).toContain("7");
    expect(await hashes(page)).toEqual([hash]);
  });

  test("a fork with another param parts from its origin at the next step", async () => {
    await open("wolf-sheep", "Wolves and sheep");
    await page.keyboard.press("Shift+ArrowRight");
    await button(page, "Fork").click();
    await expect.poll(() => steps(page)).toEqual([10, 10]);
    await type(page, "regrowth", "60");
    await page.keyboard.press("Shift+ArrowRight");
    await expect.poll(() => steps(page)).toEqual([20, 20]);
    const [a, b] = await hashes(page);
    expect(a).toBe(await hashOf("run", "wolf-sheep", "--steps", "20"));
    expect(b).not.toBe(a);

    await button(page, "First difference").click();
    await expect.poll(() => steps(page)).toEqual([11, 11]);
    await expect.poll(() => page.getByTestId("difference").textContent()).toMatch(/step 11, in grass\[\d+]\.wait/);
    await button(page, "Close run A").click();
    await page.getByRole("slider", { name: "Timeline" }).press("End");
    await expect.poll(() => hashes(page)).toEqual([b]);
  });

  test("rules applied from the editor change B alone", async () => {
    await open("heat", "Heat");
    await page.keyboard.press("f");
    await expect.poll(() => steps(page)).toEqual([0, 0]);
    await button(page, "Edit rules").click();
    await page.locator(".cm-content", { hasText: "Hot spots" }).click();
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.insertText((await orrery(["source", "heat"])).replace("rate *", "0.5 * rate *"));
    await button(page, "Apply").click();
    await expect.poll(() => page.getByTestId("difference").textContent()).toContain("other rules");
    await button(page, "Step").click();
    await expect.poll(() => steps(page)).toEqual([1, 1]);
    const [a, b] = await hashes(page);
    expect(a).toBe(await hashOf("run", "heat", "--steps", "1"));
    expect(b).not.toBe(a);
  });

  test("a metric that only rounding moves is charted, and every download holds the run", async () => {
    await open("life", "Life");
    await open("heat", "Heat");
    await page.keyboard.press("Shift+ArrowRight");
    await page.keyboard.press("Shift+ArrowRight");
    await expect.poll(() => steps(page)).toEqual([20]);
    const read = async (what: string): Promise<string> => readFile(await download(page, what), "latin1");
    expect(await read("Picture")).toMatch(/^.PNG/);
    expect(await read("GIF")).toMatch(/^GIF89a/);
    const rows = (await read("Metrics")).trim().split("\n");
    expect([rows[0], rows.length]).toEqual(["step,time,total,hottest", 22]);
    const save = await download(page, "Save");
    await open("life", "Life");
    await page.getByRole("banner").locator("input[type=file]").setInputFiles(save);
    await expect.poll(() => hashes(page)).toEqual([await hashOf("run", "heat", "--steps", "20")]);
  });

  test("a click on a chart of events goes to that time", async () => {
    await open("machine-shop", "Machine shop");
    await page.keyboard.press("Shift+ArrowRight");
    await page.keyboard.press("Shift+ArrowRight");
    await expect.poll(() => steps(page)).toEqual([20]);
    const end = JSON.parse(await orrery(["run", "machine-shop", "--steps", "20", "--json"])).time;
    const chart = page.getByRole("figure").first();
    await expect
      .poll(async () => {
        await chart.locator(".u-over").hover();

        return chart.textContent();
      })
      .toContain("at time");
    await chart.locator(".u-over").click();
    const until = await orrery(["run", "machine-shop", "--until", String(end / 2), "--json"]);
    await expect.poll(() => steps(page)).toEqual([JSON.parse(until).steps]);
  });

  test("a dropped pattern runs as it does from the command line, and a broken one loses nothing", async () => {
    const glider = "x = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n";
    const path = join(folder, "glider.rle");
    await writeFile(path, glider);
    await drop(page, "glider.rle", glider);
    await expect.poll(() => hashes(page)).toEqual([await hashOf("run", path, "--steps", "0")]);

    await drop(page, "broken.rle", "x = 3, y = \n???");
    await expect.poll(() => page.getByRole("alert").textContent()).toContain("broken.rle");
    await button(page, "Dismiss").click();
    await button(page, "Step").click();
    await expect.poll(() => hashes(page)).toEqual([await hashOf("run", path, "--steps", "1")]);
  });

  test("a model's keys win over the shortcuts, and the log of them replays", async () => {
    await open("sokoban", "Sokoban");
    await page.getByRole("textbox", { name: "seed" }).press("ArrowDown"); // typing, so no move
    await page.getByRole("heading", { level: 1 }).click();
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowUp");
    await expect.poll(() => steps(page)).toEqual([2]);

    expect([await hashOf("replay", await download(page, "Log"))]).toEqual(await hashes(page));
  });

  test("a model's words show as text, and its fault shows with the line", async () => {
    const markup = "<img src=x onerror=alert(1)><b>bold</b>";
    const source = [
      `model("${markup}", about = "${markup}")`,
      `board = cells("board", grid(4, 4), n = 0)`,
      "def divide(me):",
      "    me.n = 1 // me.n",
      "rule(board, divide)",
    ];
    await drop(page, "markup.star", source.join("\n"));
    await title(page, markup);
    expect(page.url()).toContain("#/build");
    expect(await page.getByRole("main").locator("img").count()).toBe(0);
    await button(page, "Step").click();
    const failure = page.getByRole("region", { name: "The run" }).getByRole("alert");
    await expect.poll(() => failure.textContent()).toMatch(/line 4 +me\.n = 1 \/\/ me\.n\n +\^/);
  });

  test("a model that lacks an input asks for the file", async () => {
    await drop(page, "paths.star", (await orrery(["source", "grid-path"])).replace("keep.map", "mine.map"));
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose a file").click()]);
    await chooser.setFiles(join(import.meta.dirname, "../../models/graphs/keep.map"));
    await title(page, "Grid path");
  });
});
