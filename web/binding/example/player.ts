import type { Frame, Intent, Vec3, World } from "orrery-binding";
import { add } from "./space";
import type { Spot } from "./view";

/** How far one press of an arrow key walks. */
const stride = 0.5;

/** An order becomes an intent only when its turn comes, as the player may have moved by then. */
type Order = (at: Vec3, frame: Frame) => Pick<Intent, "verb" | "target"> | undefined;

/** Turns keys and clicks into intents. One order may wait while the actor is busy. */
export class Player {
  readonly actor?: string;
  /** The point that was last clicked, while the actor is on the way. */
  aim?: Vec3;
  /** The direction of the arrow key that is down. */
  held?: Vec3;
  private facing: Vec3 = [1, 0, 0];
  private next?: Order;
  private asking = false;

  constructor(
    private readonly world: World,
    private readonly tell: (refusal: string) => void,
  ) {
    const { actors, minds } = world.frame;
    const labels = [...actors.keys()];
    this.actor = actors.has("player")
      ? "player"
      : (labels.find((label) => !minds.some(({ body }) => body === label)) ?? labels[0]);
  }

  get free(): boolean {
    return !this.asking && !this.next && !this.world.frame.actors.get(this.actor ?? "")?.busy;
  }

  walk(direction: Vec3): void {
    this.facing = direction;
    this.order((at) => ({ verb: "move", target: ground(add(at, direction, stride)) }));
  }

  /** Drops what the actor carries just ahead of it, or else picks up the nearest loose body. */
  handle(): void {
    this.order((at, { actors, bodies }) => {
      if (actors.get(this.actor ?? "")?.carrying) {
        return { verb: "drop", target: ground(add(at, this.facing, 0.65)) };
      }
      const away = (pos: Vec3): number => Math.hypot(...add(pos, at, -1));
      const [nearest] = [...bodies.values()]
        .filter(({ label }) => !actors.has(label))
        .sort((a, b) => away(a.pos) - away(b.pos));
      return nearest && { verb: "pick-up", target: { body: nearest.label } };
    });
  }

  click(verb: string, { at, body }: Spot): void {
    this.order((_, { scenery }) => {
      this.aim = at;
      if (body && ["move", "pick-up", "use"].includes(verb)) {
        return { verb: verb === "move" ? "push" : verb, target: { body } };
      }
      const zone = scenery.zones.find(({ min, max }) =>
        at.every((value, i) => (min[i] ?? 0) <= value && value <= (max[i] ?? 0)),
      );
      return { verb, target: verb === "use" && zone ? { zone: zone.name } : ground(at) };
    });
  }

  /** Call it at every frame. */
  act(): void {
    const { frame } = this.world;
    const [actor, order] = [this.actor ?? "", this.next];
    const body = frame.bodies.get(actor);
    if (this.asking || !body || frame.actors.get(actor)?.busy) {
      return;
    }
    this.aim = this.next = undefined;
    const intent = order?.(body.pos, frame);
    if (intent) {
      void this.ask({ ...intent, actor });
    } else if (this.held) {
      this.walk(this.held);
    }
  }

  private order(order: Order): void {
    this.next = order;
    this.act();
  }

  private async ask(intent: Intent): Promise<void> {
    this.asking = true;
    const verdict = await this.world
      .propose(intent)
      .catch((error: Error) => ({ admitted: false, reason: error.message }));
    this.asking = false;
    this.tell(verdict.admitted ? "" : `Cannot ${intent.verb}: ${verdict.reason}`);
    if (!verdict.admitted) {
      this.held = undefined;
    }
  }
}

const ground = ([x, , z]: Vec3): { x: number; z: number } => ({ x, z });
