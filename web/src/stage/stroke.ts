import type { Point } from "./viewport";

/** The most that one `paint` command takes. */
const mostPoints = 1024;

/** Sends a stroke in pieces, one at a time. Points gather while one is on its way, so a slow engine gets few. */
export class Stroke {
  private waiting: Point[] = [];
  /** The end of the last piece, where the next begins so that there is no gap. */
  private joint: Point[] = [];
  private sending = false;

  /** `send` must not reject. */
  constructor(private readonly send: (points: Point[]) => Promise<void>) {}

  add(point: Point): void {
    this.waiting.push(point);
    if (!this.sending) {
      void this.drain();
    }
  }

  private async drain(): Promise<void> {
    this.sending = true;
    while (this.waiting.length > 0) {
      const points = [...this.joint, ...this.waiting.splice(0, mostPoints - 1)];
      this.joint = points.slice(-1);
      await this.send(points);
    }
    this.sending = false;
  }
}
