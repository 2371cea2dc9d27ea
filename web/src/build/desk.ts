// What a tab has open. It outlives the editor, which goes when another page is shown.
import { create } from "zustand";
import { recall, remember } from "../shell/storage";
import { Drafts } from "./drafts";

export const drafts = new Drafts(() => localStorage);

addEventListener("storage", (event) => drafts.refresh(event.key));
addEventListener("beforeunload", (event) => {
  if (drafts.store.getState().unkept.length > 0) {
    event.preventDefault();
  }
});

/** The id of the open draft. */
export const useOpenId = create<string | undefined>(() => recall("open-draft", "sessionStorage"));

export function show(id: string): void {
  useOpenId.setState(id, true);
  remember("open-draft", id, "sessionStorage");
}
