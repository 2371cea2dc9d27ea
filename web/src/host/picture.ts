import type { Engine } from "../live/engine";
import type { EntityRef, RunFrame, Scenery, Solid } from "../live/protocol";
import type { Click } from "../stage/aim";
import { listen } from "../stage/gestures";
import { ignore } from "../stage/refusal";
import { clickAt } from "../stage/solid/click";
import { Rig } from "../stage/solid/rig";
import { troupesOf } from "../stage/solid/scene";
import { SolidView } from "../stage/solid/view";

const same = (a: ArrayLike<number>, b?: ArrayLike<number>): boolean =>
  a.length === b?.length && Array.prototype.every.call(a, (value, i) => value === b[i]);

/** Draws each frame as it is, and reports clicks. */
export class Picture {
  readonly rig = new Rig();
  private readonly view: SolidView;
  private readonly life = new AbortController();
  private scenery?: string;
  private zones: Scenery["zones"] = [];
  private drawn: Solid[] = [];
  private ringed?: EntityRef;

  /** Throws if the browser has no WebGL. */
  constructor(
    element: HTMLElement,
    private readonly engine: Engine,
    onClick: (click: Click) => void,
  ) {
    const { rig } = this;
    const view = new SolidView(element, rig);
    this.view = view;
    view.canvas.ariaLabel = "The world";
    listen(
      view.canvas,
      {
        turn: (by) => (rig.projection === "perspective" ? rig.turn(by) : rig.pan(by, view.size)),
        pan: (by) => rig.pan(by, view.size),
        zoom: (factor) => rig.magnify(factor),
        fit: () => this.fit(),
        tap: (at) => onClick(clickAt(view, at, this.zones)),
        dismiss: ignore,
        hover: ignore,
        painting: () => false,
        paint: ignore,
        bound: () => false,
      },
      this.life.signal,
    );
  }

  show(frame: RunFrame, ringed?: EntityRef): void {
    const troupes = troupesOf(frame);
    const solids = troupes.map(({ solid }) => solid);
    const { drawn } = this;
    // A world at rest sends the same bodies 64 times a second.
    const still =
      ringed?.kind === this.ringed?.kind &&
      ringed?.id === this.ringed?.id &&
      solids.length === drawn.length &&
      solids.every(({ geometry, colors }, i) => same(geometry, drawn[i]?.geometry) && same(colors, drawn[i]?.colors));
    this.drawn = solids;
    this.ringed = ringed;
    if (solids[0] && solids[0].scenery !== this.scenery) {
      this.fetch(frame.status.run, solids[0].scenery);
    }
    if (!still) {
      this.view.show({ troupes, ringed });
    }
  }

  fit(): void {
    const focus = this.drawn[0]?.focus;
    if (focus) {
      this.rig.fit(focus);
    }
  }

  dispose(): void {
    this.life.abort();
    this.view.dispose();
  }

  private fetch(run: number, name: string): void {
    this.scenery = name;
    this.fit();
    this.engine.call("scenery", { run, scenery: name }).then(
      (scenery) => {
        if (name === this.scenery && !this.life.signal.aborted) {
          this.zones = scenery.zones;
          this.view.setScenery(scenery);
        }
      },
      () => {
        this.scenery = undefined; // the next frame asks again
      },
    );
  }
}
