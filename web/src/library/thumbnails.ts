import type { Engine } from "../live/engine";

const mostAtOnce = 2;

/** Fetches thumbnails a few at a time, since each is a short run, and keeps them. */
export class Thumbnails {
  private static readonly byEngine = new WeakMap<Engine, Thumbnails>();
  private readonly kept = new Map<string, string>();
  private readonly waiting = new Set<{ builtin: string; show(url: string): void }>();
  private inFlight = 0;

  private constructor(private readonly engine: Engine) {}

  static of(engine: Engine): Thumbnails {
    const thumbnails = Thumbnails.byEngine.get(engine) ?? new Thumbnails(engine);
    Thumbnails.byEngine.set(engine, thumbnails);
    return thumbnails;
  }

  peek(builtin: string): string | undefined {
    return this.kept.get(builtin);
  }

  /** Returns the function that takes the request back. */
  request(builtin: string, show: (url: string) => void): () => void {
    const request = { builtin, show };
    this.waiting.add(request);
    void this.work();
    return () => this.waiting.delete(request);
  }

  private async work(): Promise<void> {
    const [next] = this.waiting;
    if (!next || this.inFlight >= mostAtOnce) {
      return;
    }
    this.waiting.delete(next);
    this.inFlight++;
    // A card does without its picture, and the model says what is wrong when it is opened.
    const made = await this.engine.call("thumbnail", { builtin: next.builtin }).catch(() => undefined);
    this.inFlight--;
    if (made) {
      const url = `data:image/png;base64,${made.png}`;
      this.kept.set(next.builtin, url);
      next.show(url);
    }
    void this.work();
  }
}
