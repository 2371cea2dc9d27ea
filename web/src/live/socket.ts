import type { Transport, TransportListener } from "./engine";

const firstRetryMs = 250;
const lastRetryMs = 3000;

/** Connects to a server's session, and again whenever the connection is lost. */
export function connectSocket(url: string, listener: TransportListener): Transport {
  let socket: WebSocket;
  let retryMs = firstRetryMs;
  let retry: ReturnType<typeof setTimeout> | undefined;

  const open = (): void => {
    socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      retryMs = firstRetryMs;
      listener.opened();
    };
    socket.onmessage = (event: MessageEvent<string | ArrayBuffer>) => listener.received(event.data);
    socket.onclose = () => {
      listener.lost();
      retry = setTimeout(open, retryMs);
      retryMs = Math.min(2 * retryMs, lastRetryMs);
    };
  };
  open();

  return {
    send: (text) => socket.send(text),
    close: () => {
      clearTimeout(retry);
      socket.onclose = null;
      socket.close();
    },
  };
}
