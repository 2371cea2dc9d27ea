// A browser may refuse storage altogether. The studio then works, and forgets.

type Shelf = "localStorage" | "sessionStorage";

export function recall(key: string, shelf: Shelf = "localStorage"): string | undefined {
  try {
    return window[shelf].getItem(`orrery.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: string, shelf: Shelf = "localStorage"): void {
  try {
    window[shelf].setItem(`orrery.${key}`, value);
  } catch {}
}
