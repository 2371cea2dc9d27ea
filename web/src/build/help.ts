import type { EditorState } from "@codemirror/state";
import type { Tooltip } from "@codemirror/view";
import { groupsOf, inProse, lookUp, ownerBefore, type Vocabulary } from "./surroundings";

export function helpCard(title: string, text: string): HTMLElement {
  const card = Object.assign(document.createElement("div"), { className: "build-help" });
  card.append(
    Object.assign(document.createElement("code"), { textContent: title }),
    Object.assign(document.createElement("p"), { textContent: text }),
  );
  return card;
}

/** A title and a sentence for the name between two places. */
export function describe(
  state: EditorState,
  { from, to }: { from: number; to: number },
  { entries, outline }: Vocabulary,
): [title: string, text: string] | undefined {
  const name = state.sliceDoc(from, to);
  const owner = ownerBefore(state, from);
  if (inProse(state, to) || (owner === undefined && /^\s*=(?!=)/.test(state.sliceDoc(to, to + 8)))) {
    return undefined;
  }
  if (owner === undefined) {
    const group = [...(outline?.kinds ?? []), ...(outline?.states ?? [])].find((one) => one.name === name);
    if (group) {
      return [name, group.fields.length > 0 ? `Has the fields ${group.fields.join(", ")}.` : "Has no fields."];
    }
    if (outline?.params.includes(name)) {
      return [name, "A param, which a run can change."];
    }
    if (new RegExp(`^(?:def\\s+${name}\\(|${name}\\s*=)`, "m").test(state.doc.toString())) {
      return undefined; // the model's own name hides the built-in one
    }
  } else {
    const holders = groupsOf(state, from, owner, outline).filter((group) => group.fields.includes(name));
    if (holders.length > 0) {
      return [`${owner}.${name}`, `A field of ${holders.map((group) => group.name).join(" and ")}.`];
    }
  }
  const entry = lookUp(entries, name, owner !== undefined);
  return entry && [entry.signature, entry.doc];
}

export function helpAt(state: EditorState, at: number, vocabulary: Vocabulary): Tooltip | null {
  const word = state.wordAt(at);
  const help = word && describe(state, word, vocabulary);
  return help ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: helpCard(...help) }) } : null;
}
