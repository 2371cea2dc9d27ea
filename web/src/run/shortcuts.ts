import { useEffect } from "react";
import { isSpokenFor } from "../shell/keys";
import { useStudio } from "../shell/studio";
import { speeds } from "./speed";
import { targetRun, type Workbench } from "./workbench";

interface Shortcut {
  /** As KeyboardEvent.key spells them. */
  keys: string[];
  does: string;
  repeats?: boolean;
  act(bench: Workbench, shift: boolean): Promise<void>;
}

function shiftSpeed(bench: Workbench, by: number): Promise<void> {
  return bench.setSpeed(speeds[speeds.indexOf(bench.state.speed) + by] ?? bench.state.speed);
}

export const shortcuts: Shortcut[] = [
  { keys: [" "], does: "Play or pause", act: (bench) => bench.toggle() },
  { keys: ["ArrowRight", "."], does: "Step", repeats: true, act: (bench, shift) => bench.step(shift ? 10 : 1) },
  { keys: ["ArrowLeft", ","], does: "Step back", repeats: true, act: (bench, shift) => bench.step(shift ? -10 : -1) },
  { keys: ["]"], does: "Faster", act: (bench) => shiftSpeed(bench, 1) },
  { keys: ["["], does: "Slower", act: (bench) => shiftSpeed(bench, -1) },
  { keys: ["r"], does: "Restart", act: (bench) => bench.restart() },
  { keys: ["f"], does: "Fork", act: (bench) => bench.fork() },
  { keys: ["d"], does: "Go to the first difference", act: (bench) => bench.findDifference() },
];

/** Listens for the model's own keys, and after them for the shortcuts. */
export function useRunKeys(onRefusal: (reason?: string) => void): void {
  const studio = useStudio();
  useEffect(() => {
    const { bench } = studio;
    // Space presses a button that was reached by keyboard, but not one that was merely clicked last.
    let clicked: Element | null = null;
    let held = false;
    const isOurs = (event: KeyboardEvent): boolean => {
      const control = event.target instanceof Element && event.target.closest("button, a, [type=checkbox]");
      const presses = control && control !== clicked && (event.key === " " || event.key === "Enter");
      return !presses && !isSpokenFor(event) && bench.state.runs.length > 0;
    };
    const take = (event: KeyboardEvent): void => {
      event.preventDefault();
      event.stopPropagation();
      if (event.key === " " && clicked instanceof HTMLElement) {
        clicked.blur();
      }
    };
    const modelKey = (event: KeyboardEvent): void => {
      clicked = event.key === "Tab" ? null : clicked;
      const binding = targetRun(bench.state)?.keys.find(({ key }) => key === event.key);
      if (binding && isOurs(event)) {
        take(event);
        studio.attempt(bench.submit(binding.proposal).then(({ reason }) => onRefusal(reason)));
      }
    };
    const shortcut = (event: KeyboardEvent): void => {
      const found = shortcuts.find(({ keys }) => keys.includes(event.key));
      if (found && isOurs(event)) {
        take(event);
        // A held key must not queue up steps faster than the engine takes them.
        if (!event.repeat || (found.repeats && !held)) {
          held = true;
          studio.attempt(found.act(bench, event.shiftKey).finally(() => (held = false)));
        }
      }
    };
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("pointerup", () => (clicked = document.activeElement), { signal });
    addEventListener("keydown", modelKey, { signal, capture: true });
    addEventListener("keydown", shortcut, { signal });
    return () => listening.abort();
  }, [studio, onRefusal]);
}
