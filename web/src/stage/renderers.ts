import { type LucideIcon, Moon, Sparkle } from "lucide-react";
import type { Box, Drawing, RunInfo } from "../live/protocol";
import type { SceneMaker } from "./scene";
import type { Sheet } from "./sheet";
import { clamp } from "./viewport";

/** Draws on the plane that all of a run's drawings share. */
export interface FlatRenderer {
  /** What it is, for those who cannot see it: "a grid". */
  noun: string;
  draw(sheet: Sheet, drawing: Drawing): void;
  /** The room to keep for it, if that is not its bounds. */
  room?(drawing: Drawing, info: RunInfo): Box;
  /** The resolution to ask for at every zoom, if it must not change. */
  resolution?: number;
  /** The width of one cell, in the drawing's units. Only a view that has this can be painted. */
  cell?(drawing: Drawing): number;
}

/** Takes over the picture of any run that has its view. */
export interface SceneRenderer {
  noun: string;
  /** Called when first needed, so it may import a big library. */
  load(): Promise<SceneMaker>;
  /** Whether it wants a drawing of its view. If not, that is drawn as its draw list says. */
  takes?(drawing: Drawing): boolean;
  /** Buttons that the stage shows for it. Each starts off. */
  toggles?: { name: string; label: string; icon: LucideIcon }[];
}

export type Renderer = FlatRenderer | SceneRenderer;

const renderers = new Map<string, Renderer>();

export function registerRenderer(view: string, renderer: Renderer): void {
  renderers.set(view, renderer);
}

const drawList: FlatRenderer = { noun: "a drawing", draw: (sheet, { layers }) => sheet.add(layers) };

/** A view that nobody has registered is drawn as its draw list says. */
export function rendererOf(view: string): Renderer {
  return renderers.get(view) ?? drawList;
}

export function flatRendererOf(view: string): FlatRenderer {
  const renderer = rendererOf(view);
  return "draw" in renderer ? renderer : drawList;
}

export function sceneRendererOf(drawings: Drawing[]): SceneRenderer | undefined {
  return drawings.flatMap((drawing) => {
    const renderer = rendererOf(drawing.view);
    return "load" in renderer && (renderer.takes?.(drawing) ?? true) ? [renderer] : [];
  })[0];
}

const borders = 10;

function pixelWidth({ layers }: Drawing): number {
  const image = layers[0]?.image;
  return image ? image.w / image.columns : 1;
}

registerRenderer("grid", {
  noun: "a grid",
  draw(sheet, drawing) {
    // In the first panel a cell is a unit, so a wider pixel is the mean of several.
    const blocks = drawing.panel === 0 && pixelWidth(drawing) > 1.5;
    sheet.add(drawing.layers, blocks ? {} : { borders });
  },
  cell: (drawing) => (drawing.panel === 0 ? 1 : pixelWidth(drawing)),
});

registerRenderer("agents", { ...drawList, noun: "agents" });

registerRenderer("graph", {
  noun: "a graph",
  draw: (sheet, { layers, bounds }) => sheet.add(layers, { textSize: textSizeOf(sheet, Math.max(bounds.w, bounds.h)) }),
  cell: ({ layers, bounds }) => 2 * (layers.at(-1)?.discs?.geometry[2] ?? bounds.w / 200),
});

registerRenderer("timeline", {
  noun: "a timeline",
  draw: (sheet, { layers, bounds }) => sheet.add(layers, { textSize: textSizeOf(sheet, bounds.w) }),
});

registerRenderer("spacetime", {
  noun: "a space-time diagram",
  draw: (sheet, { layers }) => sheet.add(layers, { borders }),
  // With room for the rows to come, it grows downward and does not shift at each step.
  room(drawing, { steps }) {
    const { bounds } = drawing;
    const planned = steps ? Math.min((steps + 1) * pixelWidth(drawing), bounds.w) : bounds.w / 2;
    return { ...bounds, h: Math.max(bounds.h, planned) };
  },
  // The engine keeps past rows as it first sampled them.
  resolution: 1024,
  cell: pixelWidth,
});

registerRenderer("3d", {
  noun: "a 3D scene",
  takes: ({ solid }) => solid !== undefined,
  load: async () => (await import("./solid/scene")).makeSolidScene,
  toggles: [
    { name: "sleep", label: "Show what is asleep", icon: Moon },
    { name: "contacts", label: "Show contacts", icon: Sparkle },
  ],
});

/** Views leave room for 14-pixel text on a picture 800 across. It scales with them, while it can be read. */
function textSizeOf({ transform, ratio }: Sheet, side: number): number {
  return clamp(Math.round((14 * side * transform.scale) / ratio / 800), 9, 15);
}
