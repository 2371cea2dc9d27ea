import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tint = (token: string, percent: number): string => `color-mix(in srgb, var(${token}) ${percent}%, transparent)`;
const squiggle = (token: string): Record<string, string> => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${token}) 1.25px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});
const dot = (token: string): Record<string, string> => ({ content: "normal", background: `var(${token})` });
const control = { border: "1px solid var(--line-strong)", borderRadius: "0.3rem", background: "var(--surface)" };

// The tokens follow the colour scheme, so one theme serves both.
const theme = EditorView.theme({
  "&": { height: "100%", background: "var(--surface)", color: "var(--text)", fontSize: "0.8125rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  ".cm-content": { padding: "var(--gap-3) 0" },
  ".cm-cursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: tint("--muted", 85) },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: tint("--text", 4) },
  "&.cm-focused .cm-activeLineGutter": { color: "var(--text)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: tint("--series-1", 25),
  },
  ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { background: tint("--series-1", 15) },
  ".cm-searchMatch": { background: tint("--accent", 25) },
  ".cm-searchMatch-selected": { outline: "1px solid var(--accent)" },

  ".cm-lintRange-error": squiggle("--danger"),
  ".cm-lintRange-warning": squiggle("--warning"),
  ".cm-gutter-lint": { width: "1rem" },
  ".cm-lint-marker": { width: "0.5rem", height: "0.5rem", margin: "0.25rem 0 0 0.25rem", borderRadius: "50%" },
  ".cm-lint-marker-error": dot("--danger"),
  ".cm-lint-marker-warning": dot("--warning"),
  ".cm-diagnostic": { maxWidth: "28rem", padding: "var(--gap-2) var(--gap-3)", fontFamily: "var(--sans)" },
  ".cm-diagnostic-error": { borderLeft: "3px solid var(--danger)" },
  ".cm-diagnostic-warning": { borderLeft: "3px solid var(--warning)" },

  ".cm-tooltip": { ...control, color: "var(--text)", boxShadow: "var(--shadow)" },
  ".cm-tooltip.cm-completionInfo": { padding: "0", width: "20rem", whiteSpace: "normal" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { maxWidth: "24rem", maxHeight: "15rem", fontFamily: "var(--mono)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "0.2rem var(--gap-2)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-soft)", color: "var(--text)" },
  ".cm-completionMatchedText": { color: "var(--accent)", fontWeight: "600", textDecoration: "none" },
  ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },

  ".cm-panels": { zIndex: "1", background: "var(--page)", color: "var(--text)" },
  ".cm-panels-top": { borderBottom: "1px solid var(--line)" },
  ".cm-panel.cm-search label": {
    display: "inline-flex",
    gap: "0.2rem",
    alignItems: "center",
    verticalAlign: "middle",
    fontSize: "var(--text-small)",
  },
  ".cm-panel.cm-search [name=close]": { width: "1.5rem", fontSize: "var(--text-large)" },
  ".cm-textfield, .cm-button, .cm-button:active": { ...control, fontSize: "var(--text-small)" },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--series-4)" },
  { tag: tags.string, color: "var(--series-3)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--series-2)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--series-1)" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--series-1)", fontWeight: "600" },
  { tag: tags.propertyName, color: "var(--series-6)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

export const look: Extension = [theme, syntaxHighlighting(colours)];
