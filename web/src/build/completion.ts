import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
} from "@codemirror/autocomplete";
import { localCompletionSource } from "@codemirror/lang-python";
import type { ReferenceEntry } from "../live/protocol";
import { helpCard } from "./help";
import { callAt, groupsOf, inFunction, inProse, ownerBefore, type Vocabulary } from "./surroundings";

const keywords = "and break continue def elif else for if in lambda not or pass return while True False None".split(
  " ",
);
const word = /[\p{L}\w]*$/u;

function optionOf(entry: ReferenceEntry): Completion {
  const brackets = /\(.*/.exec(entry.signature)?.[0];
  const option: Completion = {
    label: entry.name,
    type: brackets ? "function" : "constant",
    detail: brackets,
    info: () => helpCard(entry.signature, entry.doc),
  };
  if (entry.library) {
    option.boost = -2;
    option.apply = (view, _, from, to) => {
      const loaded = new RegExp(`^load\\([^)]*["']${entry.name}["']`, "m").test(view.state.doc.toString());
      const load = loaded ? "" : `load("${entry.library}", "${entry.name}")\n`;
      view.dispatch(insertCompletionText(view.state, entry.name, from, to), { changes: { from: 0, insert: load } });
    };
  }
  return option;
}

function members(context: CompletionContext, owner: string, { entries, outline }: Vocabulary): Completion[] {
  const starting = (...owners: string[]): Completion[] =>
    entries.filter((entry) => owners.some((sort) => entry.signature.startsWith(`${sort}.`))).map(optionOf);
  if (outline?.kinds.some((kind) => kind.name === owner)) {
    return starting("kind");
  }
  const fields = groupsOf(context.state, context.pos, owner, outline).flatMap(({ name, fields }) =>
    fields.map((label) => ({ label, type: "property", detail: `field of ${name}`, boost: 2 })),
  );
  if (outline?.states.some((state) => state.name === owner)) {
    return fields;
  }
  return [...fields, ...(owner === "me" ? starting("me") : starting("me", "edge", "hit", "resource", "kind", "dict"))];
}

/** The optional arguments that the call around a place has not been given, if an argument starts there. */
function keywordArguments(context: CompletionContext, from: number, entries: ReferenceEntry[]): Completion[] {
  const call = callAt(context.state, from, entries);
  if (!call || !/[(,]\s*$/.test(call.before)) {
    return [];
  }
  return [...call.entry.signature.matchAll(/(\w+)=([^,)]*)/g)]
    .filter(([, name]) => !new RegExp(`\\b${name}\\s*=(?!=)`).test(call.whole))
    .map(([, name, value]) => ({ label: `${name} =`, apply: `${name} = `, detail: value, type: "keyword", boost: 2 }));
}

function names(context: CompletionContext, from: number, { entries, outline }: Vocabulary): Completion[] {
  const scope = inFunction(context.state, from) ? "rule" : "top";
  const declared = (list: string[] | undefined, detail: string): Completion[] =>
    (list ?? []).map((label) => ({ label, detail }));
  const roles = [
    ...declared(outline?.params, "param"),
    ...declared(
      outline?.kinds.map((kind) => kind.name),
      "kind",
    ),
  ];
  const own = (localCompletionSource(context)?.options ?? []).map((option) => ({
    ...option,
    detail: roles.findLast((role) => role.label === option.label)?.detail,
    boost: 1,
  }));
  return [
    ...keywordArguments(context, from, entries),
    ...own,
    ...entries.filter((entry) => entry.scope === scope || entry.scope === "both").map(optionOf),
    ...keywords.map((label) => ({ label, type: "keyword", boost: -1 })),
  ];
}

/** Offers what can stand at the cursor. The first of a name hides the rest, as a variable hides a built-in. */
export function complete(context: CompletionContext, vocabulary: Vocabulary): CompletionResult | null {
  const typed = context.matchBefore(word)?.text ?? "";
  const from = context.pos - typed.length;
  const owner = ownerBefore(context.state, from);
  const naming = context.matchBefore(/\b(?:def\s+\w+(?:\([^)]*)?|(?:for|lambda)\s+\w*)$/);
  if (inProse(context.state, context.pos) || naming || /^\d/.test(typed)) {
    return null;
  }
  if (owner === undefined && typed === "" && !context.explicit) {
    return null;
  }
  const all = owner === undefined ? names(context, from, vocabulary) : members(context, owner, vocabulary);
  const options = all.filter((option, i) => all.findIndex(({ label }) => label === option.label) === i);
  return { from, options, validFor: /^[\p{L}\w]*$/u };
}
