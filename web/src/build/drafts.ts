import { createStore, type StoreApi } from "zustand/vanilla";

export interface Draft {
  id: string;
  name: string;
  /** Its lines end in \n, as in the editor. */
  source: string;
  /** The built-in whose inputs it may use. */
  like?: string;
  /** Milliseconds since 1970. */
  changed: number;
  /** In the draft of a followed file, the text on disk that its edits started from. */
  base?: string;
}

export type Seed = Pick<Draft, "name" | "source" | "like">;

interface DraftsState {
  /** The latest first. */
  all: Draft[];
  /** The drafts that only this page holds, as storage is full or blocked. */
  unkept: string[];
}

const prefix = "orrery.draft.";
const version = 1;

/** Text as the engine counts places in it. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

export function fileNameOf(draft: Pick<Draft, "name">): string {
  return `${draft.name.replace(/\.star$/, "").replace(/[/\\]/g, "-") || "model"}.star`;
}

function parse(id: string, stored: string | null): Draft | undefined {
  try {
    const { version: found, ...draft } = JSON.parse(stored ?? "");
    const whole = found === version && typeof draft.name === "string" && typeof draft.source === "string";
    return whole ? { ...draft, id, changed: Number(draft.changed) || 0 } : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The drafts of a browser, stored on every change. Each has a key of its own, so two tabs can only
 * collide on one draft, and then both texts are kept. It works on in memory if storage does not.
 */
export class Drafts {
  readonly store: StoreApi<DraftsState> = createStore(() => ({ all: [], unkept: [] }));
  /** What each key held when this page last read or wrote it. */
  private readonly seen = new Map<string, string | null>();

  /** Merely naming localStorage throws where it is blocked, so it comes from a function. */
  constructor(private readonly storage: () => Storage) {
    const keys = this.attempt((s) => Array.from({ length: s.length }, (_, i) => s.key(i)));
    for (const key of keys ?? []) {
      this.refresh(key);
    }
  }

  get(id: string | undefined): Draft | undefined {
    return this.store.getState().all.find((draft) => draft.id === id);
  }

  /** Takes in a key that another tab has written or removed. */
  refresh(key: string | null): void {
    if (key?.startsWith(prefix)) {
      this.latest(key.slice(prefix.length));
    }
  }

  /** A draft, with any change by another tab that this one has yet to hear of. */
  latest(id: string): Draft | undefined {
    if (!this.store.getState().unkept.includes(id)) {
      const stored = this.read(id);
      this.seen.set(id, stored);
      this.hold(id, parse(id, stored), true);
    }
    return this.get(id);
  }

  /** Returns a draft with this text, which is a new one unless one has it already. */
  open({ name, source, like }: Seed): Draft {
    const text = plainText(source);
    const { all } = this.store.getState();
    const same = all.find(
      (draft) => draft.source === text && (!like || draft.like === like) && draft.base === undefined,
    );
    const stem = name.replace(/\.star$/, "");
    let free = stem;
    for (let n = 2; all.some((draft) => draft.name === free); n++) {
      free = `${stem} ${n}`;
    }
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    return same ?? this.put({ id, name: free, source: text, like });
  }

  put(wanted: Omit<Draft, "changed">): Draft {
    const draft = { ...wanted, changed: Date.now() };
    const { id, ...rest } = draft;
    const stored = this.read(id);
    const unseen = stored === (this.seen.get(id) ?? null) ? undefined : parse(id, stored);
    const text = JSON.stringify({ version, ...rest });
    const kept = this.attempt((s) => {
      s.setItem(prefix + id, text);
      return true;
    });
    this.seen.set(id, kept ? text : stored);
    this.hold(id, draft, kept === true);
    if (unseen && unseen.source !== draft.source) {
      this.open({ ...unseen, name: `${unseen.name} (other tab)` });
    }
    return draft;
  }

  change(id: string, changes: Partial<Omit<Draft, "id" | "changed">>): void {
    const draft = this.get(id);
    if (draft) {
      this.put({ ...draft, ...changes });
    }
  }

  /** Removes a draft, and uses the room for any that had none. */
  remove(id: string): void {
    this.attempt((s) => s.removeItem(prefix + id));
    this.seen.delete(id);
    this.hold(id, undefined, true);
    for (const waiting of this.store.getState().unkept) {
      this.change(waiting, {});
    }
  }

  private read(id: string): string | null {
    return this.attempt((s) => s.getItem(prefix + id)) ?? null;
  }

  private hold(id: string, draft: Draft | undefined, kept: boolean): void {
    this.store.setState(({ all, unkept }) => ({
      all: [...(draft ? [draft] : []), ...all.filter((other) => other.id !== id)].sort((a, b) => b.changed - a.changed),
      unkept: [...unkept.filter((other) => other !== id), ...(kept ? [] : [id])],
    }));
  }

  private attempt<T>(use: (storage: Storage) => T): T | undefined {
    try {
      return use(this.storage());
    } catch {
      return undefined;
    }
  }
}
