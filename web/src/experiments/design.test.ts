import { expect, test } from "vitest";
import type { ParamInfo } from "../live/protocol";
import { countRuns, shellLine, suggestRange } from "./design";

const param = (more: Partial<ParamInfo>): ParamInfo => ({
  name: "p",
  type: "float",
  value: 0,
  default: 0,
  restarts: false,
  ...more,
});

test("a suggested range is round, and within the param's limits", () => {
  expect(suggestRange(param({ default: 0.6, min: 0, max: 1 }))).toMatchObject({ from: "0", to: "1", step: "0.1" });
  expect(suggestRange(param({ default: 1.6, min: 0.001, max: 1000 }))).toMatchObject({ from: "0.8", to: "2.4" });
  expect(suggestRange(param({ type: "int", default: 2, min: 1 }))).toMatchObject({ from: "1", to: "6", step: "1" });
  expect(suggestRange(param({ type: "text", choices: ["a", "b,c"] }))).toMatchObject({ list: 'a,"b,c"' });
});

test("runs are counted with both ends of a range, whatever the rounding", () => {
  const ranges = [
    { param: "a", from: "0", to: "0.3", step: "0.1" },
    { param: "b", list: 'a,"b,c"' },
  ];
  expect(countRuns({ ranges, replicates: "3", seed: "1", length: "", unit: "steps" })).toBe(24);
});

test("a command's words stay words in a shell", () => {
  expect(shellLine(["--vary", "p=0:1:0.1", "it's $HOME"])).toBe("--vary p=0:1:0.1 'it'\\''s $HOME'");
});
