import type { Engine } from "../live/engine";
import type { EntityRef, Plain, RunFrame, RunInfo } from "../live/protocol";
import type { Click } from "./aim";
import type { StageLink } from "./link";

export interface Brush {
  kind: string;
  field: string;
  value: Plain;
  /** Its width, in cells. */
  size: number;
}

/** What the controls around a scene are set to. */
export interface Settings {
  info: RunInfo;
  /** The accessible name of the canvas. */
  label: string;
  /** With one, a drag paints. */
  brush?: Brush;
  /** With one, a click in a scene of bodies aims a verb, and does not inspect. */
  aim?: (click: Click) => void;
  /** Whether to keep the followed entity in the middle. */
  centred: boolean;
  /** Which of its renderer's toggles are on, by name. */
  toggled: Record<string, boolean>;
}

/** What the stage gives to a scene. */
export interface SceneHost {
  /** For the scene to fill with its canvas. */
  element: HTMLElement;
  engine: Engine;
  run: number;
  link: StageLink;
  /** Opens an entity's card and follows it, or with none, closes the card. */
  select(entity?: EntityRef): void;
  /** The person has moved the camera away from what it kept in the middle. */
  uncentre(): void;
  /** Shows why something was refused, or with nothing, clears that. */
  refuse(reason?: string): void;
}

/** Owns a canvas, its camera and its picking. The stage keeps the legends, the tools and the card. */
export interface Scene {
  /** Comes before the first `show`, and on each change. */
  configure(settings: Settings): void;
  /** Draws a frame, with a ring round `status.followed`. */
  show(frame: RunFrame): void;
  zoom(factor: number): void;
  fit(): void;
  /** Removes the canvas, and frees all that it holds. */
  dispose(): void;
}

export type SceneMaker = (host: SceneHost) => Scene;

/** What one press of a key or button zooms by. */
export const zoomStep = 1.5;
