import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openStudio, type Studio } from "./harness";

// The ball starts in the middle of the picture, behind a wall, and falls out of it.
const drop = `model("Drop", steps = 64)
room = physics(
    colliders = [box(vec(0, -0.05, 0), vec(3, 0.05, 3)), box(vec(0, 3.5, 2.9), vec(3, 3.5, 0.1))],
    zones = [zone("<b>pit</b>", vec(-3, 0, -3), vec(3, 0.2, 2))],
)
balls = bodies("balls", room, count = 1, shape = "sphere", size = vec(0.6, 0.6, 0.6), pos = vec(0, 2.1, 0))
show(balls, color = "red")
`;

let folder: string;
let studio: Studio;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "orrery-solid-"));
  await writeFile(join(folder, "drop.star"), drop);
  const viewport = { width: 1000, height: 560 };
  studio = await openStudio({ args: [join(folder, "drop.star")], hash: "#/run", reducedMotion: "reduce", viewport });
});

afterAll(async () => {
  await studio.close();
  await rm(folder, { recursive: true });
});

/** How far down the picture its red pixels are on average, as a share of its height. */
async function redAt(canvas: Locator): Promise<number> {
  const png = [...(await canvas.screenshot())];
  return canvas.page().evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    const rows: number[] = [];
    for (let i = 0; i < data.length; i += 4) {
      if ((data[i] ?? 0) - (data[i + 1] ?? 0) > 80) {
        rows.push(i / 4 / width / height);
      }
    }
    return rows.reduce((sum, row) => sum + row, 0) / rows.length;
  }, png);
}

test("a body is drawn and picked through a wall, and follows the scrubber", async () => {
  const { page } = studio;
  const canvas = page.getByRole("img", { name: "Drop: balls as a 3D scene" });
  const card = page.getByRole("region", { name: "Inspector" });
  const step = (): Promise<string | null> => page.getByTestId("step").getAttribute("data-value");
  await page.locator(".solid-label", { hasText: "<b>pit</b>" }).waitFor();
  expect(await page.getByRole("slider", { name: "Speed" }).getAttribute("aria-valuetext")).toBe("64/s");
  expect(await redAt(canvas)).toBeCloseTo(0.5, 1);

  await canvas.click();
  await expect.poll(() => card.getByLabel("pos.y").inputValue()).toBe("2.1");
  await canvas.press("Escape");
  await card.waitFor({ state: "detached" });

  await page.getByRole("button", { name: /^Play/ }).click();
  await expect.poll(step).toBe("64");
  expect(await redAt(canvas)).toBeGreaterThan(0.6);

  await page.getByRole("slider", { name: "Timeline" }).press("Home");
  await expect.poll(step).toBe("0");
  expect(await redAt(canvas)).toBeCloseTo(0.5, 1);
});

test("without WebGL, the stage says so and the run goes on", async () => {
  const { page } = studio;
  await page.addInitScript(() => {
    const real = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (this: HTMLCanvasElement, ...args: Parameters<typeof real>) {
      return args[0].startsWith("webgl") ? null : real.apply(this, args);
    } as typeof real;
  });
  await page.reload();
  await page.getByRole("alert").filter({ hasText: "no WebGL" }).waitFor();
  await page.getByRole("button", { name: /^Step( \(.*)?$/ }).click();
  await expect.poll(() => page.getByTestId("step").getAttribute("data-value")).toBe("1");
});
