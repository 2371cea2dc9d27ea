import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, expect } from "vitest";

const program = process.env.ORRERY ?? fileURLToPath(new URL("../../bin/orrery", import.meta.url));

const chromiumFlags = [
  "--disable-gpu",
  "--enable-unsafe-swiftshader", // WebGL in software
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

let browser: Promise<Browser> | undefined;
const servers = new Set<ChildProcess>();

// Each test file imports this module afresh, and so has one browser.
afterAll(async () => {
  await browser?.then((started) => started.close());
  await Promise.all([...servers].map(stop));
});

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = process.env.CHROMIUM ?? names.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  if (!found) {
    throw new Error("the browser tests need Chromium: install it, or set CHROMIUM to its path");
  }
  return found;
}

async function stop(child: ChildProcess): Promise<void> {
  if (servers.delete(child) && child.exitCode === null && child.signalCode === null) {
    const force = setTimeout(() => child.kill("SIGKILL"), 10_000);
    child.kill();
    await once(child, "exit");
    clearTimeout(force);
  }
}

/** Runs the command line and returns its standard output. It rejects unless the exit code is 0. */
export async function orrery(args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { maxBuffer: 1 << 28 })).stdout;
}

export interface Server {
  url: string;
  stop(): Promise<void>;
}

/** Starts `orrery studio` or `orrery host`, on a free port unless `args` names one. */
export async function startServer(args: string[] = [], command = "studio"): Promise<Server> {
  const assets = process.env.ORRERY_ASSETS ? ["--assets", process.env.ORRERY_ASSETS] : [];
  const child = spawn(program, [command, "--no-open", "--port", "0", ...assets, ...args]);
  servers.add(child);
  let said = "";
  child.stderr.on("data", (text) => {
    said += text;
  });
  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stdout }).once("line", resolve);
    child.once("error", (error) => reject(new Error(`${error.message}: run make, or set ORRERY`)));
    child.once("close", (code) => reject(new Error(`orrery ${command} ended with code ${code}: ${said}`)));
  });
  return { url, stop: () => stop(child) };
}

export interface StudioOptions extends BrowserContextOptions {
  /** More arguments of `orrery studio`. */
  args?: string[];
  /** The page to start on, such as `#/build`. */
  hash?: string;
}

export interface Studio {
  page: Page;
  url: string;
  server: Server;
  /** Errors in the console and uncaught ones. A test that expects some must take them out. */
  errors: string[];
  /** Closes the page, stops the server, and fails the test if there are `errors`. */
  close(): Promise<void>;
}

/** Starts a server, and opens it in a browser with empty storage. */
export async function openStudio({ args, hash = "", ...options }: StudioOptions = {}): Promise<Studio> {
  return openPage(startServer(args), hash, options);
}

/** Opens any server's page in a browser with empty storage. */
export async function openPage(
  starting: Promise<Server>,
  hash = "",
  options: BrowserContextOptions = {},
): Promise<Studio> {
  browser ??= chromium.launch({ executablePath: findChromium(), args: chromiumFlags });
  const [server, started] = await Promise.all([starting, browser]);
  const context = await started.newContext({ viewport: { width: 1366, height: 768 }, ...options });
  const errors: string[] = [];
  context.on("console", (message) => {
    if (message.type() === "error") {
      errors.push(`${message.text()} (${message.location().url})`);
    }
  });
  context.on("weberror", (thrown) => errors.push(thrown.error().stack ?? thrown.error().message));
  const page = await context.newPage();
  await page.goto(server.url + hash);

  const close = async (): Promise<void> => {
    await context.close();
    await server.stop();
    expect(errors, "errors in the console").toEqual([]);
  };
  return { page, url: server.url, server, errors, close };
}
