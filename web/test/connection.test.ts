import type { Page, WebSocketRoute } from "playwright-core";
import { expect, test } from "vitest";
import { openStudio, startServer } from "./harness";

// With reduced motion, a run opens paused.
const small = { args: ["life", "--set", "size=16"], reducedMotion: "reduce" as const };

const says = (page: Page, words: string | RegExp): Promise<void> => page.getByText(words).first().waitFor();
const connection = (page: Page, words: RegExp): Promise<void> =>
  page.getByRole("status").filter({ hasText: words }).waitFor();
const atStep = (page: Page, step: number): Promise<void> =>
  page.locator(`[data-testid="step"][data-value="${step}"]`).waitFor();

async function stepFrom(page: Page, step: number): Promise<void> {
  await atStep(page, step);
  await page.getByRole("button", { name: "Step", exact: true }).click();
  await atStep(page, step + 1);
}

test("a run outlives a reload, a lost connection and a second tab", async () => {
  const { page, close } = await openStudio(small);
  await stepFrom(page, 0);

  let line: WebSocketRoute | undefined;
  let cut = false;
  await page.routeWebSocket(/\/live\?/, (route) => {
    line = route;
    return cut ? route.close() : route.connectToServer();
  });
  await page.reload();
  await stepFrom(page, 1);

  cut = true;
  await line?.close();
  await connection(page, /Connection lost/);
  cut = false;
  await connection(page, /Connected/);
  await stepFrom(page, 2);

  let rivalsEnd: number | undefined;
  await page.routeWebSocket(/&rival$/, (route) =>
    route.connectToServer().onClose((code) => {
      rivalsEnd = code;
    }),
  );
  await page.evaluate((url) => void new WebSocket(`${url}&rival`), line?.url());
  await connection(page, /another tab/);
  await page.keyboard.press("Shift");
  await expect.poll(() => rivalsEnd).toBe(4001);
  await connection(page, /Connected/);
  await stepFrom(page, 3);
  await close();
});

test("a page comes back when its server is started again", async () => {
  const { page, url, server, errors, close } = await openStudio(small);
  await stepFrom(page, 0);
  await server.stop();
  await connection(page, /Connection lost/);
  const again = await startServer([...small.args, "--port", new URL(url).port]);
  await connection(page, /Connected/);
  await stepFrom(page, 0);
  // Chromium itself reports each attempt that failed.
  errors.splice(0, errors.length, ...errors.filter((error) => !error.startsWith("WebSocket connection to")));
  await close();
  await again.stop();
});

test("a model that hangs or eats memory is stopped, and the studio lives on", async () => {
  const { page, close } = await openStudio({ ...small, args: [...small.args, "--max-work", "1e6"] });
  await atStep(page, 0);
  const open = (name: string, ...lines: string[]): Promise<void> =>
    page
      .getByRole("banner")
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(lines.join("\n")) });

  await open("greedy.star", 'model("Greedy")', 'hoard = "x" * 1000000000');
  await says(page, /512 MiB/);

  await open(
    "stuck.star",
    'model("Stuck")',
    "w = state(n = 0)",
    "def spin():",
    "    for _ in range(1000000000000):",
    "        w.n = 1 - w.n",
    "rule(spin)",
  );
  await expect.poll(() => page.title()).toContain("Stuck");
  await page.getByRole("button", { name: "Step", exact: true }).click();
  await says(page, /--max-work/);

  await open("sound.star", 'model("Sound")', "w = state(n = 0)", "def count():", "    w.n += 1", "rule(count)");
  await expect.poll(() => page.title()).toContain("Sound");
  await stepFrom(page, 0);
  await close();
});
