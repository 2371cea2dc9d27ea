// Times the frames of big runs in the real page. docs/speed.md gives the method.

import { readFileSync, writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import type { FrameHeader } from "../src/live/protocol";
import { openStudio } from "./harness";

/** Big enough for the stage to give each of 1024² cells a pixel. */
const viewport = { width: 1920, height: 1440 };
const goal = 30;

interface Seen {
  /** By the page's clock, when its last byte came. */
  arrived: number;

  /** Milliseconds from the start of its animation frame until the page has painted it. */
  drawing: number;
  bytes: number;
  header: FrameHeader;
}

interface Probe {
  send(op: string, args: unknown): void;
  next(): Promise<Seen>;
  /** When each frame came. */
  arrivals: number[];
}

/** Runs in the page before its own scripts, to watch its socket and its animation frames. */
function installProbe(): void {
  const probe: Partial<Probe> = { arrivals: [] };
  const waiting: ((seen: Seen) => void)[] = [];
  probe.next = () => new Promise((resolve) => waiting.push(resolve));
  const Plain = WebSocket;
  class Watched extends Plain {
    constructor(url: string | URL) {
      super(url);
      probe.send = (op, args) => this.send(JSON.stringify({ id: 1e9, op, args }));
      // This listener comes before the page's, and so does the animation frame that it asks for.
      this.addEventListener("message", ({ data }) => {
        if (typeof data === "string") {
          return;
        }
        const arrived = performance.now();
        probe.arrivals?.push(arrived);
        const text = new Uint8Array(data, 4, new DataView(data).getUint32(0, true));
        const header = JSON.parse(new TextDecoder().decode(text));
        requestAnimationFrame(async () => {
          const began = performance.now();
          await scheduler.postTask(() => {}, { priority: "user-blocking" });
          const painted = performance.now();
          for (const tell of waiting.splice(0)) {
            tell({ arrived, drawing: painted - began, bytes: data.byteLength, header });
          }
        });
      });
    }
  }
  Object.assign(globalThis, { probe, WebSocket: Watched });
}

/** Runs in the page. */
async function measure(run: number) {
  const { send, next, arrivals } = (globalThis as unknown as { probe: Probe }).probe;
  const rest = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
  const best = { engine: Infinity, view: Infinity, transport: Infinity, drawing: Infinity };
  let last: Seen | undefined;
  arrivals.length = 0;
  for (let step = 1; step <= 40; step++) {
    await rest(20); // longer than the engine waits between frames
    const sent = performance.now();
    send("seek", { runs: [run], step });
    let frames = 0;
    do {
      last = await next();
      frames++;
    } while (last.header.runs[0]?.status.step !== step);
    // A frame that the page asked for meanwhile would take a share of the costs.
    if (frames === 1) {
      const { engine, view } = last.header.runs[0].status.cost;
      best.engine = Math.min(best.engine, engine);
      best.view = Math.min(best.view, view);
      best.transport = Math.min(best.transport, last.arrived - sent - engine - view);
      best.drawing = Math.min(best.drawing, last.drawing);
    }
  }

  const stepped = arrivals.splice(0).length;
  for (let playing = false, until = performance.now() + 5000; performance.now() < until; ) {
    if (!playing) {
      send("play", { runs: [run], speed: 60 }); // again, after the pause at the model's own length
    }
    playing = (await next()).header.runs[0]?.status.playing ?? false;
  }
  send("pause", { runs: [] });
  const seconds = ((arrivals.at(-1) ?? 0) - (arrivals[0] ?? 0)) / 1000;
  const layer = last?.header.runs[0]?.drawings[0]?.layers.at(-1);
  const marks = layer?.discs?.count ?? (layer?.image?.columns ?? 0) * (layer?.image?.rows ?? 0);
  return {
    ...best,
    frames: stepped + arrivals.length,
    rate: (arrivals.length - 1) / seconds,
    marks,
    bytes: last?.bytes ?? 0,
  };
}

/**
 * Playwright watches the network, for which Chromium sends it a copy of every frame as text. That costs more
 * than drawing the frame, and no user pays it. Only Playwright's own session can stop it, and that is private.
 */
async function stopCopyingFrames(page: Page): Promise<void> {
  type Inner = { delegate: { _mainFrameSession: { _client: { send(method: string): Promise<unknown> } } } };
  const { _connection } = page as unknown as { _connection: { toImpl(page: Page): Inner } };
  await _connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");
}

const rows: string[] = [];

test.each([
  { name: "Life, 1024²", args: ["life", "--set", "size=1024"], marks: 1024 * 1024 },
  { name: "50,000 boids", args: ["boids", "--set", "count=50000"], marks: 50_000 },
])("$name", async ({ name, args, marks }) => {
  const { page, close } = await openStudio({ args, viewport, reducedMotion: "reduce" });
  await page.locator(".stage-canvas[aria-label*=':']").waitFor();
  await page.addInitScript(installProbe);
  await page.reload();
  await page.locator(".stage-canvas[aria-label*=':']").waitFor();
  await stopCopyingFrames(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const got = await page.evaluate(measure, 1);
  const { metrics } = await devtools.send("Performance.getMetrics");
  const busy = (1000 * (metrics.find((metric) => metric.name === "TaskDuration")?.value ?? Number.NaN)) / got.frames;
  await close();
  expect(got.marks, "cells or arrowheads in a frame").toBe(marks);
  const times = [got.engine, got.view, got.transport, got.drawing, busy].map((ms) => `${ms.toFixed(1)} ms`);
  const rates = [1000 / got.drawing, got.rate].map((rate) => `${rate.toFixed(0)}${rate < goal ? ", missed" : ""}`);
  rows.push(`| ${[name, `${(got.bytes / 2 ** 20).toFixed(1)} MiB`, ...times, ...rates].join(" | ")} |`);
});

afterAll(() => {
  const table = [
    "| Run | Frame | Engine | View | Transport | Drawing | Page CPU | Frames a second, drawing alone | Frames a second, playing |",
    "|---|--:|--:|--:|--:|--:|--:|--:|--:|",
    ...rows,
  ].join("\n");
  process.stdout.write(`\n${table}\n\n`);
  if (process.env.DOCS && rows.length === 2) {
    const page = new URL("../../docs/speed.md", import.meta.url);
    const between = /(?<=<!-- frames begin -->).*(?=<!-- frames end -->)/s;
    writeFileSync(page, readFileSync(page, "utf8").replace(between, `\n\n${table}\n\n`));
  }
});
