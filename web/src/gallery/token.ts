import { recall, remember } from "../shell/storage";

/** The token of a browser that refuses storage, which lasts as long as the page. */
let unkept: string | undefined;

/** The secret that owns this browser's entries, if it has ever needed one. */
export function knownToken(): string | undefined {
  return unkept ?? recall("token");
}

export function tokenIsKept(): boolean {
  return unkept === undefined;
}

export function ensureToken(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return knownToken() ?? adoptToken(Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
}

export function adoptToken(text: string): string {
  const token = text.trim();
  if (!/^[\w.~-]{32,256}$/.test(token)) {
    throw new Error("a token is 32 to 256 letters, digits or signs from - _ . ~: paste all of it");
  }
  remember("token", token);
  unkept = recall("token") === token ? undefined : token;
  return token;
}
