// The engine's side of worker.ts. It is served as it stands, beside orrery.wasm and wasm_exec.js.
//
// It takes the compiled engine, then commands as text, and null to ask whether it is alive.
// It sends the protocol's messages, null to say that it is alive, and {ended} with the cause if it is not.

importScripts("wasm_exec.js");

let handle;
let lastWords = "";

// Go gives the cause of its death on standard error, ahead of a long trace.
const write = fs.writeSync;
fs.writeSync = (fd, bytes) => {
  if (fd !== 2) {
    return write(fd, bytes);
  }
  lastWords = (lastWords + new TextDecoder().decode(bytes)).slice(0, 1 << 16);
  return /^(fatal error|panic|runtime): /m.test(lastWords) ? bytes.length : write(fd, bytes);
};

function start(module) {
  const go = new Go();
  go.exit = (code) => {
    handle = undefined;
    postMessage({ ended: /^(?:fatal error|panic): (.+)/m.exec(lastWords)?.[1] ?? `exit code ${code}` });
  };
  go.run(new WebAssembly.Instance(module, go.importObject)).catch((error) => postMessage({ ended: String(error) }));
  handle = orrery.connect((message) => postMessage(message, typeof message === "string" ? [] : [message]));
}

self.onmessage = ({ data }) => {
  if (data instanceof WebAssembly.Module) {
    start(data);
  } else if (data === null) {
    postMessage(null);
  } else {
    handle?.(data);
  }
};
