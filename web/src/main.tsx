import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./theme.css";
import "./base.css";
import { createRoot } from "react-dom/client";
import { Engine } from "./live/engine";
import { connectSocket } from "./live/socket";
import { App } from "./shell/App";
import { claimSession } from "./shell/session";
import { Studio } from "./shell/studio";

const url = new URL(`live?session=${claimSession()}`, location.href);
url.protocol = url.protocol.replace("http", "ws");
const studio = new Studio(new Engine((listener) => connectSocket(url.href, listener)));

createRoot(document.getElementById("root") as HTMLElement).render(<App studio={studio} />);
