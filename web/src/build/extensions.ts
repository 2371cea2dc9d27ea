import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintGutter, nextDiagnostic } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { complete } from "./completion";
import { helpAt } from "./help";
import { cursorInSight, wrapping } from "./layout";
import { look } from "./look";
import type { Vocabulary } from "./surroundings";

/** All that makes CodeMirror an editor of models. Starlark's grammar is a part of Python's. */
export function modelEditing(vocabulary: () => Vocabulary): Extension {
  return [
    pythonLanguage,
    indentUnit.of("    "),
    indentOnInput(),
    lintGutter(),
    lineNumbers(),
    history(),
    drawSelection(),
    highlightSpecialChars(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSelectionMatches(),
    bracketMatching(),
    closeBrackets(),
    search({ top: true }),
    autocompletion({ icons: false, override: [(context) => complete(context, vocabulary())] }),
    hoverTooltip((view, at) => helpAt(view.state, at, vocabulary()), { hideOnChange: true }),
    EditorState.allowMultipleSelections.of(true),
    EditorView.contentAttributes.of({
      "aria-label": "Source",
      "aria-description": "Tab indents. To leave the editor, press Escape and then Tab.",
    }),
    keymap.of([
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...historyKeymap,
      { key: "F8", run: nextDiagnostic },
      { key: "Tab", run: acceptCompletion },
      indentWithTab,
    ]),
    look,
    wrapping,
    cursorInSight,
  ];
}
