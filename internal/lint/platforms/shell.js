// Starts a Go program in node, js102 or jsc. The checker follows this file with
// Go's wasm_exec.js and a call of launch. The two bare shells lack much of what
// wasm_exec.js expects, so it is made up here, as far as Go needs it.
(() => {
  const inNode = typeof require === "function";
  const say = inNode ? console.log : globalThis.print;
  const complain = inNode ? console.error : globalThis.printErr;
  const readBytes = inNode ? require("node:fs").readFileSync : (path) => globalThis.read(path, "binary");

  globalThis.console = { log: say, warn: complain, error: complain };

  globalThis.TextEncoder ??= class {
    encode(text) {
      const octets = encodeURIComponent(text).replace(/%(..)/g, (_, hex) =>
        String.fromCharCode(Number.parseInt(hex, 16)),
      );
      return Uint8Array.from(octets, (octet) => octet.charCodeAt(0));
    }
  };

  globalThis.TextDecoder ??= class {
    decode(view) {
      const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
      return decodeURIComponent(Array.from(bytes, (byte) => `%${byte.toString(16).padStart(2, "0")}`).join(""));
    }
  };

  // Go seeds only its hash maps from this, and no result may depend on those.
  globalThis.crypto ??= {
    getRandomValues(bytes) {
      bytes.set(bytes.map(() => Math.random() * 256));
    },
  };

  const timers = new Map();
  if (!globalThis.clearTimeout) {
    let last = 0;
    globalThis.setTimeout = (action, delay) => {
      timers.set(++last, { action, due: performance.now() + delay });
      return last;
    };
    globalThis.clearTimeout = (id) => timers.delete(id);
  }

  function runTimersUntil(done) {
    while (timers.size > 0 && !done()) {
      for (const [id, { action, due }] of timers) {
        if (!done() && due <= performance.now()) {
          timers.delete(id);
          action();
        }
      }
    }
  }

  // A shell can print nothing less than a line.
  function connect(input) {
    let taken = 0;
    globalThis.fs.read = (_fd, buffer, offset, length, _position, callback) => {
      const part = input.subarray(taken, taken + length);
      buffer.set(part, offset);
      taken += part.length;
      callback(null, part.length);
    };
    const unfinished = { 1: "", 2: "" };
    globalThis.fs.writeSync = (fd, bytes) => {
      const lines = (unfinished[fd] + new TextDecoder().decode(bytes)).split("\n");
      unfinished[fd] = lines.pop();
      for (const line of lines) {
        (fd === 1 ? say : complain)(line);
      }
      return bytes.length;
    };
  }

  // Some browsers put such a limit on a page's main thread.
  function refuseModulesOver(largest) {
    WebAssembly.Module = new Proxy(WebAssembly.Module, {
      construct(Module, [code]) {
        if (code.length > largest) {
          throw new RangeError(`the module is over ${largest} bytes`);
        }
        return new Module(code);
      },
    });
  }

  globalThis.launch = ({ program, args, input, largestModule, calls }) => {
    const go = new Go();
    const instance = new WebAssembly.Instance(new WebAssembly.Module(readBytes(program)), go.importObject);
    if (input) {
      connect(readBytes(input));
    }
    if (largestModule) {
      refuseModulesOver(largestModule);
    }
    go.argv.push(...(args ?? []));
    go.run(instance).catch((error) => complain(`${error}\n${error.stack}`));
    if (calls) {
      say(JSON.stringify(calls.map(({ method, request }) => globalThis.orrery[method](request))));
    } else {
      runTimersUntil(() => go.exited);
    }
  };
})();
