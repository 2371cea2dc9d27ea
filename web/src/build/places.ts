import type { Text } from "@codemirror/state";
import type { Diagnostic } from "../live/protocol";

/** Whether a diagnostic points into this file, rather than into a library or nowhere. */
export function isIn(file: string, diagnostic: Diagnostic): boolean {
  return diagnostic.line > 0 && (diagnostic.file ?? file) === file;
}

const token = /^(?:\.?[\p{L}\p{N}_]+|"[^"]*"|'[^']*'|[-+*/%<>=!&|^]+|.)/u;

/** The token that a place points at. The engine counts code points, and the editor UTF-16 units. */
export function rangeOf(doc: Text, place: { line: number; column: number }): { from: number; to: number } {
  const line = doc.line(Math.min(place.line, doc.lines));
  const before = place.line > doc.lines ? line.text : [...line.text].slice(0, Math.max(place.column - 1, 0)).join("");
  const from = line.from + before.length;
  return { from, to: from + (token.exec(line.text.slice(before.length))?.[0].length ?? 0) };
}
