import { expect, test, vi } from "vitest";
import { ensureToken, keepTokenFor, knownToken } from "./token";

test("a gallery is never sent the token of another", () => {
  const kept = new Map();
  const localStorage = { getItem: (key) => kept.get(key) ?? null, setItem: (key, text) => kept.set(key, text) };
  vi.stubGlobal("window", { localStorage });

  keepTokenFor("https://one.example");
  const first = ensureToken();
  for (const other of ["https://two.example", undefined]) {
    keepTokenFor(other);
    expect(knownToken()).toBeUndefined();
    expect(ensureToken()).not.toBe(first);
  }
  keepTokenFor("https://one.example");
  expect(knownToken()).toBe(first);
});
