// Runs an Orrery world in a Web Worker. Intents go in, and copies of committed steps come out,
// so nothing that a page draws can reach the hash. docs/binding.md is the manual.

export { EngineError } from "../../src/live/engine";
export type { Diagnostic, Target } from "../../src/live/protocol";
export type { Actor, Belief, Body, Frame, Mind, Scenery, Shape, Vec3, Verb, Zone } from "./frame";
export { Host, type HostOptions, type OpenOptions, type WorldSource } from "./host";
export type { Intent, Verdict, World } from "./world";
