import { expect, test } from "vitest";
import { formatValue } from "./format";

test("whole numbers stay exact, and others keep four digits", () => {
  const shown = [1234567, 0.818249, 12345.6, 1.5e-7, 0, null, true].map(formatValue);
  expect(shown).toEqual(["1,234,567", "0.8182", "12,346", "1.50e-7", "0", "–", "true"]);
});
