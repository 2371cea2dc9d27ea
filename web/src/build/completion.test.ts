import { CompletionContext } from "@codemirror/autocomplete";
import { pythonLanguage } from "@codemirror/lang-python";
import { EditorState, Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { complete } from "./completion";
import { rangeOf } from "./places";
import type { Vocabulary } from "./surroundings";

const vocabulary: Vocabulary = {
  entries: [
    { name: "grid", signature: "grid(w, h=None, wrap=False)", doc: "", scope: "top" },
    { name: "chance", signature: "chance(p)", doc: "", scope: "rule" },
    { name: "sqrt", signature: "sqrt(x)", doc: "", scope: "both" },
    { name: "neighbors", signature: "me.neighbors(radius=1)", doc: "", scope: "member" },
    { name: "at", signature: "kind.at(x, y)", doc: "", scope: "member" },
  ],
  outline: {
    params: ["size"],
    kinds: [
      { name: "sheep", fields: ["wool"] },
      { name: "wolves", fields: ["teeth"] },
    ],
    states: [{ name: "world", fields: ["day"] }],
    edges: [],
  },
};

/** What is offered at the | in a source. */
function offered(source: string): string[] {
  const state = EditorState.create({ doc: source.replace("|", ""), extensions: pythonLanguage });
  const result = complete(new CompletionContext(state, source.indexOf("|"), true), vocabulary);
  return result?.options.map((option) => option.label) ?? [];
}

test.each([
  ["size = 3\n|", ["grid", "sqrt", "size"], ["chance"]],
  ["def f(me):\n    near = 1\n\n    |", ["chance", "sqrt"], ["grid"]],
  ["def f(me):\n    near = 1\n    n|", ["near", "me"], ["neighbors"]],
  ["def f(me):\n    pass\n\ng|", ["grid"], ["chance"]],
  ['metric("m", lambda: c|)', ["chance"], ["grid"]],
  ["def hunt(me):\n    me.|\nrule(wolves, hunt)", ["teeth", "neighbors"], ["wool", "at", "sqrt"]],
  ["def f(me):\n    other.|", ["teeth", "wool"], ["day"]],
  ["def f():\n    world.|", ["day"], ["wool", "neighbors"]],
  ["def f():\n    sheep.|", ["at"], ["wool"]],
  ["grid(3, h = 3, |)", ["wrap ="], ["h ="]],
  ["grid(3, h = |)", ["sqrt"], ["wrap ="]],
  ["def f(me):\n    me.neighbors(r|)", ["radius ="], []],
])("%j offers %j and not %j", (source, wanted, unwanted) => {
  expect(offered(source)).toEqual(expect.arrayContaining(wanted));
  expect(offered(source).filter((label) => unwanted.includes(label))).toEqual([]);
});

test.each(["# me.|", 'x = "gr|"', "x = 1|", "def gr|"])("%j offers nothing", (source) => {
  expect(offered(source)).toEqual([]);
});

test("a column counts code points, and a place beyond the text is its end", () => {
  const doc = Text.of(["", 'x = ["🐑🐺", wrong]']);
  const { from, to } = rangeOf(doc, { line: 2, column: 12 });
  expect(doc.sliceString(from, to)).toBe("wrong");
  expect(rangeOf(doc, { line: 3, column: 1 })).toEqual({ from: doc.length, to: doc.length });
});
