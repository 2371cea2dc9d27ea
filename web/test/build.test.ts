import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { openStudio, orrery } from "./harness";

/** It stops by itself, so it ends on one hash however fast it plays. */
const counter = (by: number): string => `model("Counter")
board = cells("board", grid(8, 8), total = 0)
def add(me):
    me.total += randint(0, ${by})
rule(board, add)
stop_when(lambda: tick() >= 3)
`;

const editor = (page: Page): Locator => page.getByRole("textbox", { name: "Source" });
const button = (page: Page, name: string): Locator => page.locator(".build").getByRole("button", { name, exact: true });
const shows = (where: Locator, text: string): Promise<void> => where.filter({ hasText: text }).first().waitFor();
const checked = (page: Page, text: string): Promise<void> =>
  shows(page.locator('[aria-label="Check"][aria-busy="false"]'), text);

async function write(page: Page, source: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
}

async function modelFile(source: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "orrery-build-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "counter.star"), source);
  return join(folder, "counter.star");
}

async function endsAs(page: Page, source: string): Promise<void> {
  const { hash } = JSON.parse(await orrery(["run", await modelFile(source), "--json"]));
  await page.locator(`[data-testid="hash"][data-value="${hash}"]`).waitFor({ state: "attached" });
}

test("a mistake is shown with its fix, and once mended the model runs to the command line's hash", async () => {
  const { page, close } = await openStudio({ hash: "#/build", reducedMotion: "reduce" });
  await write(page, counter(9).replace("randint", '{"🐑": 0}["🐑"] + randnt'));
  await checked(page, "1 error");
  expect(await page.locator(".cm-lintRange-error").allTextContents()).toEqual(["randnt"]);
  await page.getByRole("button", { name: /Fix:.*randint/ }).click();
  await page.keyboard.insertText("randint");
  await checked(page, "No problems");
  await page.keyboard.press("ControlOrMeta+Enter");
  await endsAs(page, counter(9));

  await button(page, "Apply").click();
  await shows(page.getByRole("list", { name: "Problems" }), "the run has ended");
  await write(page, counter(9).replace(">= 3", "< 0"));
  await button(page, "Run").click();
  await page.waitForFunction(
    () => Number(document.querySelector<HTMLElement>('[data-testid="step"]')?.dataset.value) > 3,
  );
  await write(page, counter(5));
  await button(page, "Apply").click();
  await shows(page.getByLabel("Draft", { exact: true }), "Applied");
  await page.getByText(/^Finished/).waitFor();
  await close();
});

test("the editor completes, explains, and lets the keyboard out", async () => {
  const { page, close } = await openStudio({ hash: "#/build", reducedMotion: "reduce" });
  await write(page, `${counter(9)}def more(me):\n    pass`);
  await checked(page, "No problems");
  await page.keyboard.type("\nme.");
  await page.getByRole("option", { name: /total.*field of board/ }).click();
  await page.keyboard.type("\nflee");
  await page.getByRole("option", { name: /flee.*threat/ }).click();
  expect(await editor(page).innerText()).toMatch(/^load\("movement", "flee"\)\n[\s\S]*me\.total\n\s*flee/);

  await editor(page).getByText("randint").hover();
  await shows(page.locator(".cm-tooltip-hover"), "both included");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  expect(await page.locator(".cm-content:focus").count()).toBe(0);
  await close();
});

test("a draft survives a reload, and a second tab shares it", async () => {
  const { page, url, close } = await openStudio({ hash: "#/build", reducedMotion: "reduce" });
  await write(page, counter(7));
  await page.getByLabel("Name of the draft").fill("<b>mine</b>");
  await page.reload();
  await shows(editor(page), "randint(0, 7)");
  expect(await page.getByLabel("Name of the draft").inputValue()).toBe("<b>mine</b>");

  const other = await page.context().newPage();
  await other.goto(`${url}#/build`);
  await shows(editor(other), "randint(0, 7)");
  await write(other, counter(8));
  await shows(editor(page), "randint(0, 8)");

  await other.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await write(other, counter(6));
  await shows(other.getByRole("alert"), "storage is full");
  const [download] = await Promise.all([other.waitForEvent("download"), button(other, "Download the source").click()]);
  expect(await readFile(await download.path(), "utf8")).toBe(counter(6));
  await close();
});

test("a file is followed, and a newer one is never overwritten", async () => {
  const path = await modelFile(counter(1));
  const { page, close } = await openStudio({ args: [path], hash: "#/build", reducedMotion: "reduce" });
  await shows(editor(page), "randint(0, 1)");
  await writeFile(path, counter(2));
  await shows(editor(page), "randint(0, 2)");
  await endsAs(page, counter(2));

  await write(page, counter(3));
  await page.keyboard.press("ControlOrMeta+s");
  await shows(page.getByLabel("Draft", { exact: true }), "Same as the file");
  expect(await readFile(path, "utf8")).toBe(counter(3));

  await write(page, counter(4));
  await writeFile(path, counter(5));
  await page.keyboard.press("ControlOrMeta+s");
  await button(page, "Use the file on disk").click();
  await shows(editor(page), "randint(0, 5)");
  expect(await readFile(path, "utf8")).toBe(counter(5));
  await button(page, "Models").click();
  await page.getByRole("button", { name: /^counter \(my edits\)/ }).click();
  await shows(editor(page), "randint(0, 4)");
  await close();
});

test("a file that was edited here is still followed on the Run page", async () => {
  const crlf = (text: string): string => text.replaceAll("\n", "\r\n");
  const path = await modelFile(crlf(counter(1)));
  const { page, close } = await openStudio({ args: [path], hash: "#/build" });
  await shows(editor(page), "randint(0, 1)");
  await write(page, counter(2));
  await page.keyboard.press("ControlOrMeta+s");
  await expect.poll(() => readFile(path, "utf8")).toBe(crlf(counter(2)));
  await page.keyboard.press("ControlOrMeta+Enter");
  await endsAs(page, counter(2));

  await page.getByRole("link", { name: "Run", exact: true }).click();
  await editor(page).waitFor({ state: "hidden" });
  await writeFile(path, counter(3));
  await endsAs(page, counter(3));
  await close();
});

test("every template runs", async () => {
  const { page, close } = await openStudio({ hash: "#/build", reducedMotion: "reduce" });
  const templates = page.getByRole("region", { name: "Templates" }).getByRole("button");
  for (let i = 7; i >= 0; i--) {
    await button(page, "Models").click();
    const title = (await templates.nth(i).locator("strong").textContent()) ?? "";
    await templates.nth(i).click();
    await page.getByRole("heading", { name: title.replace("Blank", "Untitled") }).waitFor();
    await page.locator('[data-testid="step"]:not([data-value="0"])').waitFor({ state: "attached" });
    await checked(page, "No problems");
  }
  await close();
});
