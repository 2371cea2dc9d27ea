import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openStudio, orrery, type Studio } from "./harness";

const hive = `model("<b>Hive</b>", steps = 20)
comb = cells("comb", hex_grid(9, 7), holds = choice("wax", "honey", "brood"), bees = 3)

def fill(me):
    me.holds = "honey" if me.x < 2 else "brood" if me.x > 6 else "wax"

def arrive(me):
    me.bees += 1

setup(comb, fill)
rule(comb, arrive)
show(comb, color = "holds")
`;

let folder: string;
let studio: Studio;
let page: Page;
let canvas: Locator;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "orrery-stage-"));
  await writeFile(join(folder, "hive.star"), hive);
  // With reduced motion, runs open paused.
  studio = await openStudio({
    args: [join(folder, "hive.star")],
    hash: "#/run",
    reducedMotion: "reduce",
    viewport: { width: 1100, height: 640 },
    deviceScaleFactor: 1.5,
  });
  page = studio.page;
  canvas = page.locator(".stage-canvas");
});

afterAll(async () => {
  await studio.close();
  await rm(folder, { recursive: true });
});

const button = (name: string | RegExp): Locator => page.getByRole("button", { name, exact: true });
const hash = (): Promise<string | null> => page.getByTestId("hash").textContent();
const card = (): Locator => page.getByRole("region", { name: "Inspector" });
const picture = (): Promise<string> => canvas.evaluate((element: HTMLCanvasElement) => element.toDataURL());

/** How many pixels have each colour of the legend, by its label. */
function census(): Promise<Record<string, number>> {
  return canvas.evaluate((element: HTMLCanvasElement) => {
    const { data } = (element.getContext("2d") as CanvasRenderingContext2D).getImageData(
      0,
      0,
      element.width,
      element.height,
    );
    const pixels = new DataView(data.buffer);
    const counts: Record<string, number> = {};
    for (const swatch of document.querySelectorAll<HTMLElement>(".stage-bar [data-color]")) {
      const color = Number.parseInt(swatch.dataset.color?.slice(1) ?? "", 16);
      let count = 0;
      for (let i = 0; i < data.length; i += 4) {
        count += Number(pixels.getUint32(i) === color);
      }
      counts[swatch.parentElement?.textContent ?? ""] = count;
    }
    return counts;
  });
}

async function open(builtin: string, name: RegExp): Promise<void> {
  await page.evaluate((to) => location.assign(to), `#/run/${builtin}`);
  await page.getByRole("img", { name }).waitFor();
}

async function step(times: number): Promise<void> {
  const at = async (): Promise<number> => Number(await page.getByTestId("step").getAttribute("data-value"));
  const from = await at();
  await button(/^Step( \(.*)?$/).click({ clickCount: times });
  await expect.poll(at).toBe(from + times);
}

test("a hex grid is drawn in its legend's colours, with a pixel for each of the screen's", async () => {
  await page.getByRole("img", { name: "<b>Hive</b>: comb as a grid" }).waitFor();
  await expect.poll(async () => (await census()).honey).toBeGreaterThan(1000);
  const { wax = 0, honey = 0, brood = 0 } = await census();
  expect(wax / honey).toBeCloseTo(5 / 2, 1);
  expect(brood / honey).toBeCloseTo(1, 1);
  const spare = await canvas.evaluate((at: HTMLCanvasElement) => at.width - 1.5 * at.getBoundingClientRect().width);
  expect(Math.abs(spare)).toBeLessThanOrEqual(1);
});

test("the wheel and keys zoom and pan, and the fit button undoes them", async () => {
  const whole = await picture();
  await canvas.hover();
  await page.mouse.wheel(0, -240);
  await page.mouse.wheel(0, -240);
  await canvas.press("+");
  await canvas.press("+");
  await expect.poll(async () => (await census()).honey).toBe(0);
  for (let i = 0; i < 12; i++) {
    await page.keyboard.press("ArrowLeft");
  }
  await expect.poll(async () => (await census()).honey).toBeGreaterThan(0);
  await button("Fit the picture").click();
  await expect.poll(async () => (await picture()) === whole).toBe(true);
});

test("a pinch zooms in", async () => {
  const touch = await page.context().newCDPSession(page);
  const { x, y, width, height } = (await canvas.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  const fingers = (gap: number) => [-gap, gap].map((dx, id) => ({ id, x: x + width / 2 + dx, y: y + height / 2 }));
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(30) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(150) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(census).toMatchObject({ honey: 0, brood: 0 });
  expect(await card().count()).toBe(0);
  await button("Fit the picture").click();
  await expect.poll(async () => (await census()).honey).toBeGreaterThan(0);
});

test("a click opens a card that follows the run, edits a field, and shows a refusal", async () => {
  await canvas.click({ position: await middle(-10) });
  await card().getByRole("heading", { name: "comb 31" }).waitFor();
  const bees = card().getByLabel("bees");
  expect(await bees.inputValue()).toBe("3");
  await bees.fill("40");
  await bees.press("Enter");
  await step(2);
  await expect.poll(() => bees.inputValue()).toBe("42");

  await bees.fill("many");
  await bees.press("Enter");
  expect(await page.locator(".stage").getByRole("alert").textContent()).toContain("bees");
  expect(await bees.inputValue()).toBe("42");
  await card().getByRole("button", { name: "Close" }).click();
  await card().waitFor({ state: "detached" });
});

async function middle(dx: number): Promise<{ x: number; y: number }> {
  return canvas.evaluate((at, shift) => ({ x: at.clientWidth / 2 + shift, y: at.clientHeight / 2 }), dx);
}

test("painting changes the hash, and the downloaded log replays to it", async () => {
  await open("life", /^Life: board as a grid/);
  await step(2);
  const before = { hash: await hash(), ...(await census()) } as { hash: string; True: number; False: number };
  expect(Math.min(before.True, before.False)).toBeGreaterThan(1000);

  await button("Paint").click();
  await page.getByLabel("Brush size").fill("30");
  const { x, y, width, height } = (await canvas.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  await page.mouse.move(x + width / 2 - 80, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 80, y + height / 2, { steps: 4 });
  await page.mouse.up();
  await expect.poll(hash).not.toBe(before.hash);
  await expect.poll(async () => (await census()).true).toBeGreaterThan(before.True + 5000);
  await step(2);

  await button("Download").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(/^Log/).click()]);
  await download.saveAs(join(folder, "painted.log"));
  const replayed = JSON.parse(await orrery(["replay", join(folder, "painted.log"), "--json"]));
  expect(await hash()).toContain(replayed.hash);
});

test("boids are drawn, and the one that is clicked stays in the middle", async () => {
  await open("boids", /birds as agents/);
  const bluest = (): Promise<{ x: number; y: number; off: number }> =>
    canvas.evaluate((element: HTMLCanvasElement) => {
      const { width, height } = element;
      const { data } = (element.getContext("2d") as CanvasRenderingContext2D).getImageData(0, 0, width, height);
      let nearest = { x: 0, y: 0, off: Infinity };
      for (let i = 0; i < width * height; i++) {
        const [x, y] = [i % width, Math.floor(i / width)];
        if ((data[4 * i + 2] as number) > (data[4 * i] as number) + 100) {
          const off = Math.hypot(x - width / 2, y - height / 2);
          nearest = off < nearest.off ? { x: x / 1.5, y: y / 1.5, off } : nearest;
        }
      }
      return nearest;
    });
  await expect.poll(async () => (await bluest()).off).toBeLessThan(100);
  const { x, y } = await bluest();
  await canvas.click({ position: { x, y } });
  await button("Keep it centred").click();
  const place = await card().getByLabel("pos.x").inputValue();
  await step(3);
  expect(await card().getByLabel("pos.x").inputValue()).not.toBe(place);
  expect((await bluest()).off).toBeLessThan(1.5);
});

test.each([
  { model: "dijkstra", name: /as a graph/, keys: ["unseen", "frontier", "settled"] },
  { model: "round-robin", name: /as a timeline/, keys: ["waiting", "running"] },
  { model: "elementary", name: /as a space-time diagram/, keys: ["False", "True"] },
])("$model is drawn in its legend's colours", async ({ model, name, keys }) => {
  await open(model, name);
  await step(8);
  const counts = await census();
  for (const key of keys) {
    expect(counts[key], `${key} in ${JSON.stringify(counts)}`).toBeGreaterThan(10);
  }
});

test("a fork's stage zooms with the first, and both inspect the first difference", async () => {
  await open("life", /^Life: board as a grid/);
  await button("Fork").click();
  await page
    .getByRole("img", { name: /board as a grid/ })
    .nth(1)
    .waitFor();
  const pictures = (): Promise<string[]> =>
    canvas.evaluateAll((all: HTMLCanvasElement[]) => all.map((each) => each.toDataURL()));
  const [whole] = await pictures();
  await button("Zoom in").last().click();
  await expect.poll(async () => (await pictures())[0] === whole).toBe(false);

  await button("Paint").last().click();
  await page.getByLabel("Brush size").fill("9");
  await canvas.last().click();
  await page.keyboard.press("d");
  await expect.poll(() => card().count()).toBe(2);
  const [first, second] = await card().getByRole("heading").allTextContents();
  expect(first).toBe(second);
});
