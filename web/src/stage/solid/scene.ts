import { EngineError } from "../../live/engine";
import type { RunFrame, Scenery, Solid } from "../../live/protocol";
import { listen } from "../gestures";
import type { StageLink } from "../link";
import { ignore } from "../refusal";
import type { Scene, SceneHost, Settings } from "../scene";
import { locate, type Troupe } from "./bodies";
import { clickAt } from "./click";
import { Rig } from "./rig";
import { SolidView } from "./view";

/** The camera of linked stages, and the run that it was set up for. */
interface Shared {
  rig: Rig;
  run?: number;
}

const rigs = new WeakMap<StageLink, Shared>();

/** The bodies of the first space that has any drawn. */
export function troupesOf({ drawings }: RunFrame): Troupe[] {
  const first = drawings.find(({ solid }) => solid);
  return drawings.flatMap(({ kind, panel, solid }) => (solid && panel === first?.panel ? [{ kind, solid }] : []));
}

/** Ties a view of solids to a run on the stage. */
class SolidScene implements Scene {
  private readonly view: SolidView;
  private readonly life = new AbortController();
  private readonly shared: Shared;
  private settings?: Settings;
  private frame?: RunFrame;
  private zones: Scenery["zones"] = [];
  /** The name of the scenery that was last asked for. */
  private scenery?: string;
  /** The focus at step 0, once that has been seen. */
  private start?: string;

  constructor(private readonly host: SceneHost) {
    this.shared = rigs.get(host.link) ?? { rig: new Rig() };
    rigs.set(host.link, this.shared);
    const { rig } = this.shared;
    this.view = new SolidView(host.element, rig);
    listen(
      this.view.canvas,
      {
        turn: (by) => rig.turn(by),
        pan: (by) => {
          host.uncentre();
          rig.pan(by, this.view.size);
        },
        zoom: (factor) => this.zoom(factor),
        fit: () => this.fit(),
        tap: (at) => {
          const click = clickAt(this.view, at, this.zones);
          this.settings?.aim ? this.settings.aim(click) : host.select(click.entity);
        },
        dismiss: () => host.select(),
        hover: ignore,
        painting: () => false,
        paint: ignore,
        bound: (key) => this.settings?.info.keys.some((binding) => binding.key === key) ?? false,
      },
      this.life.signal,
    );
  }

  configure(settings: Settings): void {
    const { engine, run } = this.host;
    const contacts = settings.toggled.contacts ?? false;
    if (!this.settings || contacts !== (this.settings.toggled.contacts ?? false)) {
      engine.call("view", { run, contacts }).catch(ignore);
    }
    this.settings = settings;
    this.view.canvas.ariaLabel = settings.label;
    if (this.frame) {
      this.show(this.frame);
    }
  }

  show(frame: RunFrame): void {
    const { shared, settings } = this;
    const troupes = troupesOf(frame);
    const solid = troupes[0]?.solid;
    if (!solid) {
      return;
    }
    this.aim(frame, solid);
    this.frame = frame;
    this.fetch(solid.scenery);
    const ringed = frame.status.followed;
    const followed = settings?.centred && locate(troupes, ringed);
    if (followed) {
      shared.rig.aim(followed.centre);
    }
    this.view.show({ troupes, ringed, dimSleepers: settings?.toggled.sleep });
  }

  zoom(factor: number): void {
    this.shared.rig.magnify(factor);
  }

  fit(): void {
    const solid = this.frame && troupesOf(this.frame)[0]?.solid;
    this.host.uncentre();
    if (solid) {
      this.shared.rig.fit(solid.focus);
    }
  }

  dispose(): void {
    this.life.abort();
    this.view.dispose();
  }

  /** The camera holds still through a run and its forks, until a restart sets another scene. */
  private aim({ status }: RunFrame, { focus, scenery }: Solid): void {
    const { shared, frame, host } = this;
    const start = status.step === 0 ? focus.join() : this.start;
    if (!frame && !this.settings?.info.fork && shared.run !== host.run) {
      shared.run = host.run;
      shared.rig.fit(focus);
    } else if (frame && (troupesOf(frame)[0]?.solid.scenery !== scenery || start !== this.start)) {
      shared.rig.frame(focus);
    }
    this.start = start;
  }

  private fetch(name: string): void {
    const { engine, run, refuse } = this.host;
    if (name === this.scenery) {
      return;
    }
    this.scenery = name;
    const wanted = (): boolean => name === this.scenery && !this.life.signal.aborted;
    engine
      .call("scenery", { run, scenery: name })
      .then((scenery) => {
        if (wanted()) {
          this.zones = scenery.zones;
          this.view.setScenery(scenery);
          refuse(scenery.note);
        }
      })
      .catch((error: Error) => {
        if (wanted() && error instanceof EngineError) {
          this.scenery = undefined; // the next frame asks again
        } else if (wanted()) {
          refuse(`the scenery cannot be drawn: ${error.message}`);
        }
      });
  }
}

export function makeSolidScene(host: SceneHost): Scene {
  return new SolidScene(host);
}
