/** Where a stage looks: a zoom over the fitted picture, and the point in the middle as shares of its bounds. */
export interface Gaze {
  zoom: number;
  u: number;
  v: number;
}

export const wholePicture: Gaze = { zoom: 1, u: 0.5, v: 0.5 };

/** Stages with one link zoom and pan together. */
export interface StageLink {
  get(): Gaze;
  set(gaze: Gaze): void;
  /** Returns the function that removes the listener. */
  subscribe(listener: () => void): () => void;
}

export function createStageLink(): StageLink {
  const listeners = new Set<() => void>();
  let gaze = wholePicture;
  return {
    get: () => gaze,
    set(next) {
      if (next.zoom === gaze.zoom && next.u === gaze.u && next.v === gaze.v) {
        return;
      }
      gaze = next;
      for (const listener of [...listeners]) {
        listener();
      }
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
