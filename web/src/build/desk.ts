// What a tab has open. It outlives the editor, which goes when another page is shown.
import { create } from "zustand";
import { Drafts } from "./drafts";

export const drafts = new Drafts(() => localStorage);

addEventListener("storage", (event) => drafts.refresh(event.key));
addEventListener("beforeunload", (event) => {
  if (drafts.store.getState().unkept.length > 0) {
    event.preventDefault();
  }
});

const key = "orrery.open-draft";

function remembered(): string | undefined {
  try {
    return drafts.get(sessionStorage.getItem(key) ?? undefined)?.id;
  } catch {
    return undefined;
  }
}

/** The id of the open draft. */
export const useOpenId = create<string | undefined>(remembered);

export function show(id: string): void {
  useOpenId.setState(id, true);
  try {
    sessionStorage.setItem(key, id);
  } catch {
    // A reload then opens the latest draft.
  }
}
