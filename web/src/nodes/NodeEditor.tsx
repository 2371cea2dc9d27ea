import type { JSX } from "react";
import type { Engine } from "../live/engine";
import type { Diagnostic } from "../live/protocol";

export interface NodeEditorProps {
  engine: Engine;
  source: string;
  name: string;
  diagnostics: Diagnostic[];
  onChange(source: string): void;
}

export function NodeEditor({ name }: NodeEditorProps): JSX.Element {
  return <section aria-label={`Nodes of ${name}`} />;
}
