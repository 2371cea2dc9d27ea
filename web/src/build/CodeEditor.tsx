import { setDiagnostics } from "@codemirror/lint";
import { type ChangeSpec, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type JSX, type Ref, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef } from "react";
import type { Diagnostic } from "../live/protocol";
import { modelEditing } from "./extensions";
import { rangeOf } from "./places";
import type { Vocabulary } from "./surroundings";

export interface CodeEditorHandle {
  reveal(place: Diagnostic): void;
}

interface CodeEditorProps {
  ref: Ref<CodeEditorHandle>;
  source: string;
  /** Those of `source`. While they are not known, the old marks move with the text. */
  diagnostics?: Diagnostic[];
  vocabulary: Vocabulary;
  onChange(source: string): void;
}

/** One change that spares the common start and end, and so the cursor and the scroll position. */
function changeBetween(old: string, text: string): ChangeSpec {
  const most = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === text[start]) {
    start++;
  }
  while (end < most - start && old.at(-1 - end) === text.at(-1 - end)) {
    end++;
  }
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}

export function CodeEditor({ ref, source, diagnostics, vocabulary, onChange }: CodeEditorProps): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useEffectEvent(() => ({ source, vocabulary, onChange }));

  useLayoutEffect(() => {
    const report = EditorView.updateListener.of((update) => {
      if (update.transactions.some((step) => step.docChanged && !step.annotation(Transaction.remote))) {
        latest().onChange(update.state.doc.toString());
      }
    });
    const made = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest().source,
      extensions: [modelEditing(() => latest().vocabulary), report],
    });
    view.current = made;
    return () => made.destroy();
  }, []);

  useLayoutEffect(() => {
    const old = view.current?.state.doc.toString() ?? source;
    if (old !== source) {
      view.current?.dispatch({ changes: changeBetween(old, source), annotations: Transaction.remote.of(true) });
    }
  }, [source]);

  useLayoutEffect(() => {
    const state = view.current?.state;
    if (state && diagnostics) {
      const marks = diagnostics.map((d) => ({
        ...rangeOf(state.doc, d),
        severity: d.severity,
        message: d.fix ? `${d.message}\nFix: ${d.fix}` : d.message,
      }));
      view.current?.dispatch(setDiagnostics(state, marks));
    }
  }, [diagnostics]);

  useImperativeHandle(ref, () => ({
    reveal(place) {
      if (view.current) {
        const { from, to } = rangeOf(view.current.state.doc, place);
        view.current.dispatch({
          selection: { anchor: from, head: to },
          effects: EditorView.scrollIntoView(from, { y: "center" }),
        });
        view.current.focus();
      }
    },
  }));

  return <div ref={parent} className="build-code" />;
}
