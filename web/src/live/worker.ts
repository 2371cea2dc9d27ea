import type { Transport, TransportListener } from "./engine";

export interface WorkerOptions {
  /** The folder, on the page's own origin, of orrery.wasm, wasm_exec.js and orrery-worker.js. */
  folder: string | URL;
  /**
   * How long the engine may stay silent before it is started again: 15 s unless given.
   * After 10 s it interrupts a step by itself, and that keeps its runs.
   */
  patienceMs?: number;
}

type Said = string | ArrayBuffer | null | { ended: string };

/** Silence is counted in beats and not by the clock, so that a computer that has slept kills nothing. */
const mostBeats = 10;

/**
 * Runs an engine in a Web Worker. One that hangs or dies is replaced by a new one with no runs,
 * and the commands that it owed fail with the code "restarted". If none can start, all fail with "no-engine".
 */
export function connectWorker({ folder, patienceMs = 15_000 }: WorkerOptions, listener: TransportListener): Transport {
  const base = new URL(folder, location.href);
  base.pathname = base.pathname.replace(/\/?$/, "/");
  const script = new URL("orrery-worker.js", base);
  const closing = new AbortController();
  let worker: Worker | undefined;
  let watchdog: ReturnType<typeof setInterval> | undefined;

  const stop = (): void => {
    clearInterval(watchdog);
    worker?.terminate();
    worker = undefined;
  };

  const giveUp = (cause: string): void => {
    stop();
    if (!closing.signal.aborted) {
      listener.lost({ code: "no-engine", message: `the engine cannot start: ${cause}` });
    }
  };

  const start = (module: WebAssembly.Module): void => {
    if (closing.signal.aborted) {
      return;
    }
    const own = new Worker(script);
    let greeted = false;
    let beats = 0;

    const replace = (cause: string): void => {
      stop();
      listener.lost({
        code: "restarted",
        message: `the engine ${cause}, so it was started again and its runs are lost`,
      });
      start(module);
    };
    // One that dies before its first word would do so for ever.
    const died = (cause: string): void => {
      if (!greeted) {
        giveUp(cause);
      } else {
        replace(/out of memory/i.test(cause) ? "ran out of memory" : `crashed (${cause})`);
      }
    };

    own.onmessage = ({ data }: MessageEvent<Said>) => {
      beats = 0;
      if (worker !== own || data === null) {
        return;
      }
      if (typeof data === "string" || data instanceof ArrayBuffer) {
        greeted = true;
        listener.received(data);
      } else {
        died(data.ended);
      }
    };
    own.onerror = (event) => {
      event.preventDefault();
      if (worker === own) {
        died(event.message || `${script} cannot be loaded`);
      }
    };
    watchdog = setInterval(() => {
      if (greeted && ++beats > mostBeats) {
        replace(`did not answer for ${patienceMs / 1000} s`);
      } else {
        own.postMessage(null);
      }
    }, patienceMs / mostBeats);

    worker = own;
    own.postMessage(module);
    listener.opened(); // commands wait in the worker's queue
  };

  compile(new URL("orrery.wasm", base), closing.signal)
    .then(start)
    .catch((error: Error) => giveUp(error.message));

  return {
    send: (text) => worker?.postMessage(text),
    close: () => {
      closing.abort();
      stop();
    },
  };
}

/** Compiles as it downloads. The page keeps the result, so a new worker fetches and compiles nothing. */
async function compile(url: URL, signal: AbortSignal): Promise<WebAssembly.Module> {
  if (url.protocol === "file:") {
    throw new Error("a browser runs no worker from a file, so serve this folder over HTTP");
  }
  if (typeof WebAssembly === "undefined") {
    throw new Error("this browser has no WebAssembly, or has it turned off");
  }
  const response = await fetch(url, { signal }).catch((error: Error) => {
    throw new Error(`${url} cannot be fetched (${error.message})`);
  });
  if (!response.ok) {
    throw new Error(`the server answers ${response.status} for ${url}`);
  }
  // Streaming insists on a media type that many plain hosts do not send. Only the original's compiled code is cached.
  const type = "application/wasm";
  const typed =
    response.headers.get("Content-Type") === type
      ? response
      : new Response(response.body, { headers: { "Content-Type": type } });
  return WebAssembly.compileStreaming(typed).catch((error: Error) => {
    throw new Error(
      `${url} cannot be compiled: it must be whole, and a content policy must allow 'wasm-unsafe-eval' (${error.message})`,
    );
  });
}
