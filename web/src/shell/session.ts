import { recall, remember } from "./storage";

/**
 * The name of this tab's session, which a reload keeps. It is in storage only between two
 * pages, because a duplicated tab gets a copy of the storage and must have runs of its own.
 */
export function claimSession(): string {
  const fresh = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
  const session = recall("session", "sessionStorage") || fresh.join("");
  remember("session", "", "sessionStorage");
  addEventListener("pagehide", () => remember("session", session, "sessionStorage"));
  return session;
}
