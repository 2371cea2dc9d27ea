import type { RunInfo } from "../live/protocol";
import { formatShort } from "./format";
import { nearestStop } from "./stops";

/** Steps a second. */
export const speeds = [1, 2, 4, 8, 15, 30, 60, 64, 120, 250, 500, 1000, 10000, 100000, Infinity];

const secondsToWatch = 20;

/** A speed at which a model can be followed by eye, and a long one still gets somewhere. */
export function defaultSpeed({ clock, steps, until, realTime }: RunInfo): number {
  if (realTime) {
    return speeds[nearestStop(speeds, realTime)] ?? 30;
  }
  // Events that run to a time come by the thousand.
  const wanted = clock === "events" && until !== undefined ? 120 : (steps ?? 0) / secondsToWatch;
  return speeds[nearestStop(speeds, Math.min(Math.max(wanted, 30), 250))] ?? 30;
}

export function speedLabel(speed: number): string {
  return speed === Infinity ? "Flat out" : `${formatShort(speed)}/s`;
}
