import { createStore, type StoreApi } from "zustand/vanilla";
import { type Engine, EngineError } from "../live/engine";
import type { FollowedFile } from "../live/protocol";
import { type Draft, type Drafts, plainText } from "./drafts";

/** The followed file as it is on disk, and the id of the draft that holds the edits to it. */
export interface Disk {
  id: string;
  text: string;
  revision: string;
  crlf: boolean;
}

/** Whether both the file and its draft have changed since they were last the same. */
export function inConflict(draft: Draft | undefined, disk: Disk | undefined): boolean {
  return !!disk && draft?.id === disk.id && draft.base !== disk.text;
}

/** Keeps a draft in step with the followed file, and never drops a text that only one side has. */
export class Follower {
  readonly store: StoreApi<Disk | undefined> = createStore<Disk | undefined>(() => undefined);
  /** The text on its way to the disk, whose echo is no outside change. */
  private writing?: string;
  private saves: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly engine: Pick<Engine, "call">,
    private readonly drafts: Drafts,
  ) {}

  /** Takes in the file's content. Returns whether the draft has followed an outside change. */
  receive(file: FollowedFile): boolean {
    const before = this.store.getState();
    const id = `file:${file.name}`;
    const text = plainText(file.source);
    const draft = this.drafts.latest(id);
    const ours = text === this.writing;
    if (!draft || (draft.base !== text && draft.source === draft.base && !ours)) {
      this.drafts.put({ id, name: file.name, source: text, base: text });
    } else if (draft.base !== text && (ours || draft.source === text)) {
      this.drafts.change(id, { base: text });
    }
    this.store.setState({ id, text, revision: file.revision, crlf: file.source.includes("\r\n") }, true);
    return !!before && before.text !== text && !ours && this.drafts.get(id)?.source === text;
  }

  /** Writes the draft to the file, unless they are in conflict or turn out to be. */
  save(): Promise<void> {
    const saved = this.saves.then(() => this.write());
    this.saves = saved.catch(() => {}); // the caller hears of it
    return saved;
  }

  /** Ends a conflict with one side in the editor and the other in a new draft, which it returns. */
  settle(keep: "mine" | "disk"): Draft | undefined {
    const disk = this.store.getState();
    const draft = this.drafts.get(disk?.id);
    if (!disk || !draft) {
      return undefined;
    }
    const [source, aside, label] =
      keep === "mine" ? [draft.source, disk.text, "from disk"] : [disk.text, draft.source, "my edits"];
    const copy = this.drafts.open({ name: `${draft.name.replace(/\.star$/, "")} (${label})`, source: aside });
    this.drafts.change(draft.id, { source, base: disk.text });
    return copy;
  }

  private async write(): Promise<void> {
    const disk = this.store.getState();
    const draft = this.drafts.get(disk?.id);
    if (!disk || !draft || inConflict(draft, disk)) {
      return;
    }
    const source = disk.crlf ? draft.source.replaceAll("\n", "\r\n") : draft.source;
    this.writing = draft.source;
    try {
      const { revision } = await this.engine.call("write", { source, revision: disk.revision });
      this.receive({ name: draft.name, source, revision });
    } catch (error) {
      const conflict = error instanceof EngineError && error.code === "conflict";
      const file = conflict ? (await this.engine.call("hello", {})).file : undefined;
      if (!file) {
        throw error;
      }
      this.receive(file);
    } finally {
      this.writing = undefined;
    }
  }
}
