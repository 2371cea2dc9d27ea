import { expect, test, vi } from "vitest";
import type { Drawing } from "../live/protocol";
import { flatRendererOf, sceneRendererOf } from "./renderers";
import type { Sheet } from "./sheet";

test("a plugin's view is drawn flat from its draw list, and cannot be painted", () => {
  const layers = [{ labels: [{ at: [1, 2], text: "north", color: "#ffffffff", align: 0 }] }];
  const drawing = { view: "compass", layers } as Drawing;
  const add = vi.fn();
  const renderer = flatRendererOf(drawing.view);
  renderer.draw({ add } as unknown as Sheet, drawing);
  expect(add.mock.calls).toEqual([[layers]]);
  expect(renderer.cell).toBeUndefined();
  expect(sceneRendererOf([drawing])).toBeUndefined();
});
