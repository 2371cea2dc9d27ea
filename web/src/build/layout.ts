import { countColumn, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";

/** Wraps a long line to a deeper indent than its own, so that blocks still read as blocks. */
export const wrapping: Extension = [
  EditorView.lineWrapping,
  EditorView.theme({
    ".cm-line": { paddingLeft: "calc(var(--hang, 4ch) + 1ch)", textIndent: "calc(-1 * var(--hang, 4ch))" },
  }),
  EditorView.decorations.compute(["doc"], ({ doc, tabSize }) => {
    const hangs = new RangeSetBuilder<Decoration>();
    let from = 0;
    for (const line of doc.iterLines()) {
      const indent = Math.min(countColumn(line, tabSize, line.search(/\S|$/)), 24);
      if (indent > 0) {
        hangs.add(from, from, Decoration.line({ attributes: { style: `--hang: ${indent + 4}ch` } }));
      }
      from += line.length + 1;
    }
    return hangs.finish();
  }),
];

/** Keeps the cursor in sight when the list of problems grows over it. */
export const cursorInSight: Extension = ViewPlugin.define((view) => {
  let bottom = 0;
  const observer = new ResizeObserver(() => {
    const { head } = view.state.selection.main;
    const cursor = view.documentTop + view.lineBlockAt(head).top;
    const before = bottom;
    bottom = view.dom.getBoundingClientRect().bottom;
    if (view.hasFocus && bottom < before && cursor < before && cursor > bottom - 2 * view.defaultLineHeight) {
      view.dispatch({ effects: EditorView.scrollIntoView(head, { yMargin: view.defaultLineHeight }) });
    }
  });
  observer.observe(view.dom);
  return { destroy: () => observer.disconnect() };
});
