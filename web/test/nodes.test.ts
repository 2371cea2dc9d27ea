import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { openStudio, orrery, type Studio } from "./harness";

/** It stops by itself, so it ends on one hash however fast it plays. */
const board = `model("Crowds")  # has no rule yet
board = cells("board", grid(8, 8, wrap = True), alive = False, crowd = 0)

def sow(me):
    # Half of them.
    me.alive = chance(0.5)  # a coin

setup(board, sow)
stop_when(lambda: tick() >= 3)
`;

const rule = `
def count(me):
    if chance(0.5):
        me.crowd += len([other for other in me.neighbors(radius = 2) if other.alive])

rule(board, count)
`;

const button = (page: Page, name: string): Locator => page.locator(".build").getByRole("button", { name, exact: true });
const node = (page: Page, title: string): Locator => page.getByLabel(`${title} node`, { exact: true });
const settled = (page: Page): Promise<void> => page.locator('.nodes[aria-busy="false"] .nodes-card').first().waitFor();
const says = (page: Page, text: string): Promise<void> => page.locator(".nodes-status", { hasText: text }).waitFor();

async function modelFile(source: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "orrery-nodes-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "crowds.star"), source);
  return join(folder, "crowds.star");
}

async function openNodes(): Promise<Studio> {
  const studio = await openStudio({ args: [await modelFile(board)], hash: "#/build" });
  await button(studio.page, "Nodes").click();
  await settled(studio.page);
  return studio;
}

async function sourceOf(page: Page): Promise<string> {
  await settled(page);
  await button(page, "Text").click();
  const lines = await page.locator(".cm-line").allTextContents();
  await button(page, "Nodes").click();
  await settled(page);
  return lines.join("\n");
}

async function pick(page: Page, title: string): Promise<void> {
  await page.getByLabel("Search nodes").fill(title);
  await page.keyboard.press("Enter");
  await settled(page);
}

/** Adds a node at a port, by the keyboard alone. */
async function grow(page: Page, port: string, title: string): Promise<void> {
  await button(page, port).press("Enter");
  await page.keyboard.press("a");
  await pick(page, title);
}

async function type(page: Page, title: string, port: string, text: string): Promise<void> {
  await node(page, title).getByRole("textbox", { name: port, exact: true }).fill(text);
  await page.keyboard.press("Enter");
  await settled(page);
}

test("a rule built from nodes alone runs to the hash of its source twin", async () => {
  const { page, close } = await openNodes();
  await button(page, "New function").click();
  await page.keyboard.type("count");
  await page.keyboard.press("Enter");
  await node(page, "count(me)").waitFor();

  await grow(page, "next of count(me)", "if");
  await says(page, "Not in the source yet");
  await grow(page, "test port of if", "chance");
  await type(page, "chance", "p", "0.5");
  await grow(page, "then of if", "set me.crowd");
  await node(page, "set").getByLabel("Operator").selectOption("+=");
  await grow(page, "value port of set", "len");
  await button(page, "items port of len").dragTo(page.locator(".react-flow__pane"), {
    targetPosition: { x: 30, y: 30 },
  });
  await pick(page, "each");
  await type(page, "each", "if", "other.alive");
  await button(page, "Add node").click();
  await pick(page, "me.neighbors");
  await node(page, ".neighbors").getByLabel("Add a port").selectOption("radius");
  await type(page, ".neighbors", "radius", "2");
  await button(page, "output of .neighbors").click();
  await button(page, "value port of set").click();
  await says(page, "not list");
  await button(page, "output of .neighbors").dragTo(button(page, "in port of each"));
  expect(await sourceOf(page)).toBe(board + rule);

  const { hash } = JSON.parse(await orrery(["run", await modelFile(board + rule), "--json"]));
  await button(page, "Run").click();
  await page.locator(`[data-testid="hash"][data-value="${hash}"]`).waitFor({ state: "attached" });
  await close();
});

test("a mistake shows on its node, unfinished work outlasts a reload, and undo restores the source", async () => {
  const { page, close } = await openNodes();
  await button(page, "setup sow").click();
  await type(page, "chance", "p", "me.crowed");
  await node(page, "chance").locator('.nodes-remark[data-severity="error"]', { hasText: "crowed" }).waitFor();
  expect(await sourceOf(page)).toBe(board.replace("0.5", "me.crowed"));
  await button(page, "Undo").click();
  expect(await sourceOf(page)).toBe(board);

  await node(page, "chance").locator("strong").click();
  await page.keyboard.press("Delete");
  await node(page, "set").getByText("value is missing").waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  await node(page, "chance").waitFor();
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await says(page, "Not in the source yet");
  expect(await sourceOf(page)).toBe(board);

  await page.reload();
  await button(page, "Nodes").click();
  await button(page, "setup sow").click();
  await says(page, "Not in the source yet");
  await type(page, "set", "value", "True");
  expect(await sourceOf(page)).toBe(board.replace("chance(0.5)", "True"));
  await close();
});
