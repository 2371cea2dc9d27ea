import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Draft, Entry, Summary } from "../src/gallery/api";
import { assets, openPage, orrery, program, type Studio, serveFiles, startServer } from "./harness";

const engine = ["--engine", dirname(program)];
const model = ["wolf-sheep", "--set", "size=24", "--set", "sheep=90", "--set", "wolves=12", "--seed", "7"];
const author = "the-token-of-the-command-line-0123456789";
const markup = `<img src=x onerror="document.title='hacked'"> 羊と狼`;
const paused = { reducedMotion: "reduce" as const };

// The engine is big, so the gallery's tests share one load of one page, in order.
let folder: string;
let gallery: Studio;
let page: Page;
let id: string;
let hash: string;

const button = (name: string): Locator => page.getByRole("button", { name, exact: true });
const says = (words: string | RegExp): Promise<void> => page.getByText(words).first().waitFor();
const go = (to: string): Promise<void> => page.evaluate((to) => location.assign(to), to);

async function api<T>(path: string, method = "GET", draft?: Partial<Draft>, token = author): Promise<T> {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const response = await fetch(`${gallery.url}api/v1/${path}`, { method, headers, body: JSON.stringify(draft) });
  const body = await response.json();
  expect(body).not.toHaveProperty("error");
  return body;
}

async function hashAtTwenty(page: Page): Promise<string | null> {
  for (const step of [0, 10, 20]) {
    await page.locator(`[data-testid="step"][data-value="${step}"]`).waitFor();
    if (step < 20) {
      await page.keyboard.press("Shift+ArrowRight");
    }
  }
  return page.getByTestId("hash").getAttribute("data-value");
}

/** Chromium itself reports each request that is refused. */
function expectRefusals(...statuses: number[]): void {
  expect(gallery.errors.splice(0)).toEqual(statuses.map((status) => expect.stringContaining(`status of ${status}`)));
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "gallery-"));
  const log = join(folder, "run.log");
  ({ hash } = JSON.parse(await orrery(["run", ...model, "--steps", "20", "--log", log, "--json"])));
  const server = await startServer(["--db", join(folder, "gallery.db"), ...engine], "gallery");
  const flags = ["--gallery", server.url, "--token", author, "--log", log, "--title", markup, "--tag", "ecology"];
  ({ id } = JSON.parse(await orrery(["publish", ...model, ...flags, "--json"])));
  gallery = await openPage(Promise.resolve(server), `e/${id}`, paused);
  page = gallery.page;
});

afterAll(async () => {
  await gallery?.close();
  await rm(folder, { recursive: true });
});

test("a link gives a visitor with no token the command line's hash, and the log's", async () => {
  await says("This machine got the same hashes as the log, up to its end at step 20.");
  expect(await hashAtTwenty(page)).toBe(hash);
  expect(await page.evaluate(() => localStorage.getItem("orrery.token"))).toBeNull();
  expect(await button("Update").count()).toBe(0);
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe(markup);
  expect(await page.title()).toBe(`${markup} · Orrery`);
  await button("Source").click();
  await says(/model\("Wolves and sheep"/);
});

test("a fork is the visitor's own, and an update that comes second is told and loses nothing", async () => {
  await button("Fork this entry").click();
  await page.getByLabel("Title", { exact: true }).fill("x".repeat(5000));
  await button("Publish the fork").click();
  await page.getByRole("dialog").getByRole("alert").filter({ hasText: /title/ }).waitFor();
  await page.getByLabel("Title", { exact: true }).fill("Fewer wolves");
  await button("Publish the fork").click();
  await button("Update").click();
  const [fork] = (await api<{ entries: [Summary] }>(`entries?fork_of=${id}`)).entries;
  expect(fork).toMatchObject({ title: "Fewer wolves", mine: false, has_thumbnail: true, has_log: true });

  const token = (await page.evaluate(() => localStorage.getItem("orrery.token"))) ?? "";
  const { content } = await api<Entry>(`entries/${id}`);
  await api(`entries/${fork.id}`, "PUT", { title: "From another tab", content, version: 1 }, token);
  await page.getByLabel("Description").fill("Typed with care");
  await button("Publish the update").click();
  await says(/now at version 2/);
  await button("Publish the update").click();
  await says("Version 3");
  await says("Typed with care");
  await button("Details").click();
  await page.getByRole("list", { name: "Versions" }).getByText("From another tab").waitFor();
  await page.getByRole("list", { name: "Forked from" }).getByRole("link", { name: markup }).waitFor();
  expectRefusals(400, 409);

  await button("Delete").click();
  await button("Delete for good").click();
  await expect.poll(() => page.getByRole("heading", { level: 3 }).allTextContents()).toEqual([markup]);
});

test("a run that the page publishes runs on the command line, and is found by search and by token", async () => {
  await go("#/run/life");
  await page.getByRole("heading", { name: "Life" }).waitFor();
  const here = await hashAtTwenty(page);
  await button("Publish").click();
  await page.getByLabel("Title", { exact: true }).fill("Жизнь");
  await page.getByLabel(/with its log/).check();
  await page.getByRole("dialog").getByRole("button", { name: "Publish" }).click();
  await says(/got the same hashes/);
  const link = page.url().replace("#/gallery/", "e/");
  expect(JSON.parse(await orrery(["run", link, "--steps", "20", "--json"]))).toMatchObject({ hash: here });

  const titles = (): Promise<string[]> => page.getByRole("heading", { level: 3 }).allTextContents();
  await go("#/gallery");
  await page.getByRole("searchbox").fill("羊と狼");
  await expect.poll(titles).toEqual([markup]);
  await page.getByRole("searchbox").fill("");
  await button("Mine").click();
  await expect.poll(titles).toEqual(["Жизнь"]);
  await button("Your token").click();
  await page.getByLabel("Another token").fill(author);
  await button("Use this token").click();
  await button("Close").click();
  await expect.poll(titles).toEqual([markup]);
});

test("awkward entries are refused or stopped, and the page lives on", async () => {
  const { content } = await api<Entry>(`entries/${id}`);
  const open = async (title: string, changes: Partial<Entry["content"]>): Promise<void> => {
    const saved = await api<Summary>("entries", "POST", { title, content: { ...content, ...changes } });
    await go(`#/gallery/${saved.id}`);
    await page.getByRole("heading", { name: title }).waitFor();
  };
  await open("Another seed", { seed: 8 });
  await says(/The log is of another model/);

  const dangling = JSON.parse(content.ir);
  dangling.rules[0].func = "nowhere";
  await open("Dangling", { ir: JSON.stringify(dangling) });
  await page.getByRole("alert").filter({ hasText: "nowhere" }).waitFor();

  const compiled = async (title: string, ...lines: string[]): Promise<void> => {
    const file = join(folder, "awkward.star");
    await writeFile(file, [`model("${title}")`, ...lines].join("\n"));
    await open(title, { ir: await orrery(["compile", file]), params: {}, log: undefined });
    await page.getByLabel("Speed").press("End");
    await button("Play").click();
  };
  await compiled("Wild", "w = state(i = 1000000000000, n = 0)", "def peek():", "    w.n = [1, 2][w.i]", "rule(peek)");
  await page.getByRole("alert").filter({ hasText: "1000000000000" }).waitFor();

  // The limit is a hundred million events at one time. Long before it, the visitor can stop them.
  await compiled(
    "Endless",
    "w = state(gap = 0.0)",
    "def spin():",
    "    while True:",
    "        wait(w.gap)",
    "setup(lambda: emit(spin))",
  );
  await expect.poll(async () => Number(await page.getByTestId("step").getAttribute("data-value"))).toBeGreaterThan(1e5);
  await button("Pause").click();
  await button("Play").waitFor();

  // The worker's own last words stand in for a model that takes gigabytes to kill it.
  await page.workers()[0]?.evaluate(() => postMessage({ ended: "out of memory" }));
  await says(/the engine ran out of memory, so it was started again/);
  await go("#/run");
  await says("The model was stopped");
  await go(`#/gallery/${id}`);
  expect(await hashAtTwenty(page)).toBe(hash);
});

test("an exported page, as plain files under a path, gives the command line's hash", async () => {
  const flags = ["--title", markup, "--log", join(folder, "run.log")];
  await orrery(["export", ...model, ...flags, "-o", join(folder, "papers", "7"), ...engine, ...assets]);
  const { page, close } = await openPage(serveFiles(folder), "papers/7/#/build", paused);
  expect(await hashAtTwenty(page)).toBe(hash);
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe(markup);
  await page.getByRole("region", { name: "Metrics" }).locator("canvas").first().waitFor();
  expect(await page.getByRole("link").count()).toBe(0);
  await page.getByText(/got the same hashes/).waitFor();
  await page.getByRole("button", { name: "Watch the logged run" }).click();
  expect(await hashAtTwenty(page)).toBe(hash);
  await close();
});
