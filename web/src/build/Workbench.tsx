import { CircleCheck } from "lucide-react";
import { type JSX, lazy, type ReactNode, Suspense, useMemo, useRef } from "react";
import { flushSync } from "react-dom";
import type { Engine } from "../live/engine";
import type { Diagnostic, ReferenceEntry } from "../live/protocol";
import { CodeEditor, type CodeEditorHandle } from "./CodeEditor";
import { drafts } from "./desk";
import { type Draft, fileNameOf } from "./drafts";
import { Problems } from "./Problems";
import { isIn } from "./places";
import { useCheck } from "./useCheck";

const NodeEditor = lazy(async () => ({ default: (await import("../nodes/NodeEditor")).NodeEditor }));

export type Mode = "Text" | "Nodes";

interface WorkbenchProps {
  engine: Engine;
  draft: Draft;
  entries: ReferenceEntry[];
  mode: Mode;
  /** Why this very source could not be run or applied. */
  refusal?: Diagnostic[];
  /** The end of the status line. */
  children: ReactNode;
  onMode(mode: Mode): void;
}

function tally(diagnostics: Diagnostic[]): string {
  const count = (severity: string): string[] => {
    const n = diagnostics.filter((d) => d.severity === severity).length;
    return n === 0 ? [] : [`${n} ${severity}${n === 1 ? "" : "s"}`];
  };
  return [...count("error"), ...count("warning")].join(", ");
}

/** One draft as text or as nodes, with its problems. */
export function Workbench({ engine, draft, entries, mode, refusal, children, onMode }: WorkbenchProps): JSX.Element {
  const file = fileNameOf(draft);
  const editor = useRef<CodeEditorHandle>(null);
  const checked = useCheck(engine, draft.source, file);
  const fresh = checked.source === draft.source;
  const diagnostics = useMemo(() => {
    const known = (d: Diagnostic): boolean => checked.diagnostics.some(({ message }) => message === d.message);
    return [...(refusal ?? []).filter((d) => !known(d)), ...checked.diagnostics];
  }, [refusal, checked]);
  const placed = useMemo(() => diagnostics.filter((d) => isIn(file, d)), [diagnostics, file]);
  const change = (source: string): void => drafts.change(draft.id, { source });
  const reveal = (diagnostic: Diagnostic): void => {
    flushSync(() => onMode("Text")); // a hidden editor takes no focus
    editor.current?.reveal(diagnostic);
  };

  return (
    <>
      {/* The text stays mounted, so that its undo reaches back across edits to the nodes. */}
      <div className="build-pane" hidden={mode !== "Text"}>
        <CodeEditor
          ref={editor}
          source={draft.source}
          diagnostics={fresh ? placed : undefined}
          vocabulary={{ entries, outline: checked.outline }}
          onChange={change}
        />
      </div>
      {mode === "Nodes" && (
        <div className="build-pane">
          <Suspense>
            <NodeEditor engine={engine} source={draft.source} name={file} diagnostics={placed} onChange={change} />
          </Suspense>
        </div>
      )}
      <Problems file={file} diagnostics={diagnostics} printed={checked.printed} onReveal={reveal} />
      <footer className="build-status">
        <output aria-label="Check" aria-busy={!fresh}>
          {checked.source !== undefined &&
            (tally(diagnostics) || (
              <>
                <CircleCheck className="build-good" /> No problems
              </>
            ))}
        </output>
        {children}
      </footer>
    </>
  );
}
