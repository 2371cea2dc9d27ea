import { type Belief, EngineError, type Frame, Host, type Vec3, type World, type WorldSource } from "orrery-binding";
import { Player } from "./player";
import { View } from "./view";

const verbs = { m: "move", c: "climb", g: "pick-up", d: "drop", u: "use" };
const arrows: Record<string, Vec3> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 0, -1],
  ArrowDown: [0, 0, 1],
};

const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const picker = element("file") as HTMLInputElement;
const host = new Host({ folder: "." });
const view = new View(canvas, element("tags"));

let game: { world: World; player: Player; source: WorldSource } | undefined;
let opening = 0;
let drawing = 0;
let verb = "move";

function write(id: string, text: string): void {
  if (element(id).textContent !== text) {
    element(id).textContent = text;
  }
}

function complain(error: Error): void {
  const mistakes = error instanceof EngineError ? error.diagnostics : [];
  write(
    "notice",
    mistakes
      .slice(0, 5)
      .map(({ line, message }) => (line ? `line ${line}: ${message}` : message))
      .join("\n") || error.message,
  );
}

/** The world on show stays until the next one has opened. */
async function open(source: WorldSource): Promise<void> {
  const turn = ++opening;
  const world = await host.open(source);
  if (turn !== opening) {
    return world.close();
  }
  game?.world.close();
  const player = new Player(world, (refusal) => write("notice", refusal));
  game = { world, source, player };
  world.onFrame(() => {
    player.act();
    redraw();
  });
  world.onFailure(complain);
  write("title", world.title);
  write("about", world.about);
  write("notice", "");
  element("won").hidden = true;
  for (const link of document.querySelectorAll("a")) {
    link.ariaCurrent = String("builtin" in source && link.hash === `#${source.builtin}`);
  }
  choose("move");
  redraw();
}

function redraw(): void {
  cancelAnimationFrame(drawing);
  drawing = requestAnimationFrame(() => game && show(game.world.frame, game.player));
}

function show(frame: Frame, player: Player): void {
  view.draw(frame, player.actor, player.aim);
  write("tick", String(frame.tick));
  write("hash", frame.hash);
  write("doing", player.free || frame.stopped ? "" : (frame.actors.get(player.actor ?? "")?.doing ?? "…"));
  const thoughts = frame.minds.flatMap(({ body, beliefs }) =>
    body === player.actor ? [] : beliefs.flatMap((belief) => wordsOf(body, belief)),
  );
  element("beliefs").replaceChildren(
    ...thoughts.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
  if (frame.goal && element("won").hidden) {
    write("won", `Solved in ${(frame.tick / 64).toFixed(1)} seconds`);
    element("won").hidden = false;
  }
}

function wordsOf(mind: string, { subject, key, value }: Belief): string[] {
  const place = value === null ? "is gone" : `is at ${value}`;
  return key === "at" && value !== "" && subject.body !== mind ? [`${mind} thinks that ${subject.body} ${place}`] : [];
}

function choose(chosen: string): void {
  verb = chosen;
  for (const button of element("verbs").querySelectorAll("button")) {
    button.ariaPressed = String(button.value === verb);
  }
}

for (const [key, value] of Object.entries(verbs)) {
  const button = Object.assign(document.createElement("button"), { value, onclick: () => choose(value) });
  button.append(
    `${value === "move" ? "move or push" : value} `,
    Object.assign(document.createElement("kbd"), { textContent: key.toUpperCase() }),
  );
  element("verbs").append(button);
}

canvas.onclick = ({ offsetX, offsetY }) => {
  const spot = view.spotAt(offsetX, offsetY);
  if (spot) {
    game?.player.click(verb, spot);
    choose("move");
  }
};

addEventListener("keydown", (event) => {
  const [key, arrow] = [event.key.toLowerCase(), arrows[event.key]];
  if (!game || event.ctrlKey || event.metaKey || event.altKey) {
    return;
  }
  if (arrow) {
    event.preventDefault();
    (document.activeElement as HTMLElement | null)?.blur(); // so that Space is the game's
    if (event.repeat) {
      game.player.held = arrow;
    } else {
      game.player.walk(arrow);
    }
  } else if (key === " " && event.target === document.body && !event.repeat) {
    game.player.handle();
  } else if (key === "r" && !event.repeat) {
    element("restart").click();
  } else if (Object.hasOwn(verbs, key)) {
    choose(verbs[key as keyof typeof verbs]);
  }
});

for (const sign of ["keyup", "blur"]) {
  addEventListener(sign, () => {
    if (game) {
      game.player.held = undefined;
    }
  });
}

element("restart").onclick = () => game && open(game.source).catch(complain);
element("open").onclick = () => picker.click();
picker.onchange = async () => {
  const file = picker.files?.[0];
  picker.value = "";
  await file
    ?.arrayBuffer()
    .then((content) => open({ name: file.name, content: new Uint8Array(content) }))
    .catch(complain);
};
element("log").onclick = () =>
  game?.world
    .log()
    .then((log) => {
      const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(log), download: log.name });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    })
    .catch(complain);

const followLink = (): Promise<void> => open({ builtin: location.hash.slice(1) || "crate-puzzle" }).catch(complain);
addEventListener("hashchange", followLink);
addEventListener("resize", redraw);
void followLink();
