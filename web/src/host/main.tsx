import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "../theme.css";
import "../base.css";
import { createRoot } from "react-dom/client";
import { Engine } from "../live/engine";
import { connectSocket } from "../live/socket";
import { DebugView } from "./DebugView";
import { watch } from "./watch";

const url = new URL("live", location.href);
url.protocol = url.protocol.replace("http", "ws");
const engine = new Engine((listener) => connectSocket(url.href, listener));

createRoot(document.getElementById("root") as HTMLElement).render(<DebugView engine={engine} seen={watch(engine)} />);
