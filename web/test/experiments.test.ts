import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openStudio, orrery } from "./harness";

test("a point of an experiment opens as the run of its row, which the command line makes too", async () => {
  const folder = await mkdtemp(join(tmpdir(), "orrery-experiment-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const { page, close } = await openStudio({ args: ["queue"], hash: "#/experiments" });
  await page.getByLabel("Replicates").fill("2");
  await page.getByLabel("Length", { exact: true }).fill("30");
  await page.getByRole("button", { name: "Start 18 runs" }).click();
  await page.getByText(/^18 runs in/).waitFor();

  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download CSV" }).click();
  const table = await readFile(await (await downloading).path(), "utf8");
  const words = (await page.getByTestId("command").innerText()).split(" ");
  await orrery([...words.slice(1, -1), join(folder, "rows.csv")]);
  expect(table).toBe(await readFile(join(folder, "rows.csv"), "utf8"));
  const [names = [], ...rows] = table.split("\n").map((line) => line.split(","));
  const hashOf = (run: number): string => rows[run]?.[names.indexOf("hash")] ?? "no such row";

  // The dots are one path, in the order of their runs.
  await page.getByLabel("Metric").selectOption("mean_wait");
  const dot = (await page.locator(".lab-runs").getAttribute("d"))?.split("M").at(-1) ?? "";
  const [x = 0, y = 0] = dot.split(" ").map(Number.parseFloat);
  await page.getByRole("img", { name: "mean wait by arrival rate" }).click({ position: { x, y } });
  await page
    .getByTestId("hash")
    .filter({ hasText: hashOf(17) })
    .waitFor();

  await page.getByRole("link", { name: "Experiments" }).click();
  await page
    .getByRole("row")
    .filter({ hasText: hashOf(4) })
    .getByRole("button")
    .press("Enter");
  await page
    .getByTestId("hash")
    .filter({ hasText: hashOf(4) })
    .waitFor();
  await close();
});
