import type { LibraryEntry } from "../live/protocol";

const plain = (text: string): string => text.toLowerCase().replaceAll(/['’]/g, "").replaceAll("-", " ");

/** The models that have every word of a query, by family, in the order given. */
export function shelve(models: LibraryEntry[], query: string): [family: string, models: LibraryEntry[]][] {
  const words = plain(query).split(/\s+/);
  const families = new Map<string, LibraryEntry[]>();
  for (const model of models) {
    const text = plain(`${model.name} ${model.title} ${model.family} ${model.about} ${model.guide}`);
    if (words.every((word) => text.includes(word))) {
      families.set(model.family, [...(families.get(model.family) ?? []), model]);
    }
  }
  return [...families];
}
