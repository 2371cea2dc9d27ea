import type { Drawing, RunFrame } from "../live/protocol";
import { listen } from "./gestures";
import { wholePicture } from "./link";
import { ignore, refusalOf } from "./refusal";
import { flatRendererOf } from "./renderers";
import type { Scene, SceneHost, Settings } from "./scene";
import { Sheet } from "./sheet";
import { Stroke } from "./stroke";
import {
  centred,
  type Point,
  panned,
  resolutionOf,
  toPlane,
  transformOf,
  union,
  type Viewport,
  zoomed,
} from "./viewport";

// In CSS pixels.
const margin = 12;
const pickReach = 6;

/** Keeping an entity in the middle zooms in this far, or the whole picture would only slide about. */
const followingZoom = 3;

/** The scene of every view that lies in a plane. */
export class FlatScene implements Scene {
  private readonly canvas = document.createElement("canvas");
  private readonly cursor = document.createElement("div");
  private readonly life = new AbortController();
  private readonly sheet: Sheet;
  private settings?: Settings;
  private frame?: RunFrame;
  /** Undefined while there is nothing to draw. */
  private viewport?: Viewport;
  private stroke?: Stroke;
  private resolution = 0;
  private request = 0;

  constructor(private readonly host: SceneHost) {
    const { canvas, cursor } = this;
    const { signal } = this.life;
    canvas.className = "stage-canvas";
    canvas.role = "img";
    canvas.tabIndex = 0;
    cursor.className = "stage-cursor";
    cursor.hidden = true;
    host.element.append(canvas, cursor);
    this.sheet = new Sheet(canvas);

    const observer = new ResizeObserver(() => this.draw());
    observer.observe(canvas);
    const unsubscribe = host.link.subscribe(() => this.redraw());
    signal.addEventListener("abort", () => {
      observer.disconnect();
      unsubscribe();
    });
    this.watchRatio();
    document.fonts.addEventListener("loadingdone", () => this.redraw(), { signal });
    listen(
      canvas,
      {
        pan: (by) => this.pan(by),
        zoom: (factor, about) => this.zoom(factor, about),
        fit: () => this.fit(),
        tap: (at) => this.pick(at),
        dismiss: () => host.select(),
        hover: (at) => this.hover(at),
        painting: () => this.settings?.brush !== undefined,
        paint: (at, begins) => this.paint(at, begins),
        bound: (key) => this.settings?.info.keys.some((binding) => binding.key === key) ?? false,
      },
      signal,
    );
  }

  configure(settings: Settings): void {
    const begins = settings.centred && !this.settings?.centred;
    this.settings = settings;
    this.canvas.ariaLabel = settings.label;
    this.canvas.classList.toggle("stage-painting", settings.brush !== undefined);
    this.hover();
    if (begins) {
      this.centre(Math.max(this.host.link.get().zoom, followingZoom));
    }
  }

  show(frame: RunFrame): void {
    this.frame = frame;
    this.measure();
    if (this.settings?.centred) {
      this.centre(this.host.link.get().zoom);
    }
    this.draw();
  }

  zoom(factor: number, about?: Point): void {
    const { viewport, host } = this;
    if (viewport) {
      const middle: Point = [viewport.width / 2, viewport.height / 2];
      const pixel = about && !this.settings?.centred ? this.pixelOf(about) : middle;
      host.link.set(zoomed(viewport, host.link.get(), factor, pixel));
    }
  }

  fit(): void {
    this.host.uncentre();
    this.host.link.set(wholePicture);
  }

  dispose(): void {
    this.life.abort();
    cancelAnimationFrame(this.request);
    this.canvas.remove();
    this.cursor.remove();
  }

  /** Moving to another screen changes the pixels of a canvas, and not its size. */
  private watchRatio(): void {
    const changed = (): void => {
      this.watchRatio();
      this.redraw();
    };
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", changed, { once: true, signal: this.life.signal });
  }

  private pixelOf([x, y]: Point): Point {
    return [x * this.sheet.ratio, y * this.sheet.ratio];
  }

  private pan(by: Point): void {
    if (this.viewport) {
      this.host.uncentre();
      this.host.link.set(panned(this.viewport, this.host.link.get(), this.pixelOf(by)));
    }
  }

  private centre(zoom: number): void {
    const at = this.frame?.status.followed?.at;
    if (at && this.viewport) {
      this.host.link.set(centred(this.viewport, zoom, at));
    }
  }

  private pick(place: Point): void {
    const { engine, run, select } = this.host;
    const { transform, ratio } = this.sheet;
    const at = toPlane(transform, this.pixelOf(place));
    engine
      .call("pick", { run, at, radius: (pickReach * ratio) / transform.scale })
      .then(({ entity }) => select(entity && { kind: entity.kind, id: entity.id }), ignore);
  }

  private drawingOf(kind?: string): Drawing | undefined {
    return this.frame?.drawings.findLast((drawing) => drawing.kind === kind);
  }

  /** In the drawing's units. */
  private brushRadius(): number {
    const brush = this.settings?.brush;
    return brush ? (brush.size * cellOf(this.drawingOf(brush.kind))) / 2 : 0;
  }

  private hover(at?: Point): void {
    const width = (2 * this.brushRadius() * this.sheet.transform.scale) / this.sheet.ratio;
    this.cursor.hidden = !at || width < 6;
    if (at && !this.cursor.hidden) {
      this.cursor.style.width = `${width}px`;
      this.cursor.style.translate = `${at[0] - width / 2}px ${at[1] - width / 2}px`;
    }
  }

  private paint(at: Point, begins: boolean): void {
    const { engine, run, refuse } = this.host;
    const brush = this.settings?.brush;
    if (begins && brush) {
      const { kind, field, value } = brush;
      const radius = this.brushRadius();
      let admitted = false;
      this.stroke = new Stroke(async (points) => {
        const reason = await refusalOf(engine.call("paint", { run, kind, field, value, points, radius }));
        // A stroke that has painted something may run off the edge without complaint.
        admitted ||= reason === undefined;
        refuse(admitted && reason?.startsWith("the stroke touches none") ? undefined : reason);
      });
    }
    this.stroke?.add(toPlane(this.sheet.transform, this.pixelOf(at)));
  }

  private redraw(): void {
    this.request ||= requestAnimationFrame(() => this.draw());
  }

  /** Gives the canvas a pixel for each of the screen's, and finds what has to fit in it. */
  private measure(): void {
    const { canvas, frame, settings } = this;
    const ratio = devicePixelRatio;
    const box = canvas.getBoundingClientRect();
    const width = Math.max(Math.round(box.right * ratio) - Math.round(box.left * ratio), 1);
    const height = Math.max(Math.round(box.bottom * ratio) - Math.round(box.top * ratio), 1);
    if (canvas.width !== width || canvas.height !== height) {
      canvas.width = width;
      canvas.height = height;
    }
    this.sheet.ratio = ratio;
    const rooms = settings && frame?.drawings.map((d) => flatRendererOf(d.view).room?.(d, settings.info) ?? d.bounds);
    this.viewport = rooms?.length ? { width, height, margin: margin * ratio, bounds: rooms.reduce(union) } : undefined;
  }

  private draw(): void {
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.measure();
    const { sheet, viewport, frame, host } = this;
    if (!viewport || !frame) {
      sheet.flush({ x: 0, y: 0, w: 0, h: 0 });
      return;
    }
    sheet.transform = transformOf(viewport, host.link.get());
    let resolution = resolutionOf(viewport, host.link.get());
    for (const drawing of frame.drawings) {
      const renderer = flatRendererOf(drawing.view);
      renderer.draw(sheet, drawing);
      resolution = renderer.resolution ?? resolution;
    }
    sheet.flush(viewport.bounds);
    const { followed } = frame.status;
    if (followed?.at) {
      sheet.ring(followed.at, radiusAt(this.drawingOf(followed.kind), followed.at));
    }
    if (resolution !== this.resolution) {
      this.resolution = resolution;
      host.engine.call("view", { run: host.run, resolution }).catch(ignore);
    }
  }
}

function cellOf(drawing?: Drawing): number {
  return (drawing && flatRendererOf(drawing.view).cell?.(drawing)) ?? 0;
}

/** The radius of the disc that a drawing has at a point, or else of a circle round a cell. */
function radiusAt(drawing: Drawing | undefined, [x, y]: Point): number {
  const geometry = drawing?.layers.at(-1)?.discs?.geometry ?? [];
  for (let i = 0; i < geometry.length; i += 5) {
    const radius = geometry[i + 2] as number;
    if (Math.abs((geometry[i] as number) - x) + Math.abs((geometry[i + 1] as number) - y) < radius / 16) {
      return radius;
    }
  }
  return cellOf(drawing) / Math.SQRT2;
}
