// The messages of the command protocol. docs/protocol.md says what each one does.

/** A value as people read it. A number that is infinite or missing is null. */
export type Plain = boolean | number | string | null;

/** A file's name, and its content in base64. */
export interface FileData {
  name: string;
  content: string;
}

export interface Diagnostic {
  code: string;
  severity: "error" | "warning";
  message: string;
  fix?: string;
  file?: string;
  /** Both count from 1, and columns in code points. 0 if there is no place. */
  line: number;
  column: number;
  func?: string;
  excerpt?: string;
}

export interface Failure {
  message: string;
  /** "unknown-run", "conflict", "needs-model", "bad-command"… Absent for a plain refusal. */
  code?: string;
  diagnostics?: Diagnostic[];
  /** With "needs-input", the input that has no file. */
  input?: string;
}

export type ModelRef =
  | { builtin: string }
  /** `like` names a built-in whose default inputs the source may use. */
  | { source: string; name: string; like?: string }
  /** IR as JSON text. The source inside a `sealed` model is never evaluated. */
  | { ir: string; sealed?: boolean }
  /** Whatever a person drops: source, IR, a pattern, map, raster, graph, log or save. */
  | { file: FileData; sealed?: boolean }
  /** The start of one run of an experiment. */
  | { trial: { experiment: number; row: number } }
  /** The model that the server was started with. */
  | { given: true };

export type ValueType = "bool" | "int" | "float" | "text";

export interface ParamInfo {
  name: string;
  type: ValueType;
  value: Plain;
  default: Plain;
  min?: number;
  max?: number;
  choices?: Plain[];
  about?: string;
  /** A new value starts the run again. */
  restarts: boolean;
}

export interface FieldInfo {
  name: string;
  type: ValueType | "ref";
  choices?: string[];
}

export interface KindInfo {
  name: string;
  form: "cells" | "agents";
  fields: FieldInfo[];
  /** The field that colours it, if a single field does: the one to paint. */
  shown?: string;
}

export interface ActionInfo {
  name: string;
  args: { name: string; choices: Plain[] }[];
}

/** A key, as KeyboardEvent.key spells it, and the proposal that it makes. */
export interface KeyBinding {
  key: string;
  label: string;
  proposal: Proposal;
}

/** What stays the same about a run until its rules or params change. */
export interface RunInfo {
  run: number;
  title: string;
  about: string;
  builtin?: string;
  /** The model's source, or source written from its IR. */
  source?: string;
  sealed?: boolean;
  seed: number;
  clock: "ticks" | "events";
  /** The model's own length, where it gives one. */
  steps?: number;
  until?: number;
  params: ParamInfo[];
  inputs: { name: string; file: string }[];
  kinds: KindInfo[];
  /** The steps in a second of its own time, if it has bodies. */
  realTime?: number;
  metrics: string[];
  actions: ActionInfo[];
  keys: KeyBinding[];
  warnings: Diagnostic[];
  /** Where it left the run that it was forked from. */
  fork?: { of: number; step: number };
}

export type Target = { x: number; z: number } | { body: string } | { zone: string };

export type Proposal =
  | { kind: "intent"; verb: string; actor: string; target: Target; frameHash?: string }
  | { kind: "intent"; verb: string; args?: Record<string, Plain> }
  | { kind: "param"; param: string; value: Plain }
  | { kind: "field"; of: string; ids: number[]; field: string; value: Plain }
  | { kind: "rules"; source: string };

export interface Verdict {
  admitted: boolean;
  reason?: string;
  /** The change could only be made by starting again from step 0. */
  restarted?: boolean;
}

export interface EntityRef {
  kind: string;
  id: number;
}

export interface Entity extends EntityRef {
  alive: boolean;
  label?: string;
  /** Where it is drawn, in the drawing's units. */
  at?: [number, number];
  fields: { name: string; value: Plain }[];
}

export interface Difference {
  identical: boolean;
  /** Where they part, or if identical, how far they were compared. */
  step: number;
  /** They agree at the end of `step`, and part by the intents that follow it. */
  afterIntents?: boolean;
  kind?: string;
  id?: number;
  field?: string;
  a?: Plain;
  b?: Plain;
}

export interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface LibraryEntry {
  name: string;
  family: string;
  title: string;
  about: string;
  /** What to look for. Names stand between backticks. */
  guide: string;
}

export interface Template {
  name: string;
  title: string;
  about: string;
  source: string;
}

/** A call of the language, for completion and help. */
export interface ReferenceEntry {
  name: string;
  signature: string;
  doc: string;
  /** "top" declares, "rule" is for functions, "both" works in either, and "member" follows a dot. */
  scope: "top" | "rule" | "both" | "member";
  /** What must be loaded first. */
  library?: string;
}

/** The names that a model declares. */
export interface Outline {
  params: string[];
  kinds: { name: string; fields: string[] }[];
  states: { name: string; fields: string[] }[];
  /** By space. */
  edges: { name: string; fields: string[] }[];
}

/** The source file that the server follows. */
export interface FollowedFile {
  name: string;
  source: string;
  /** Changes whenever the content does. */
  revision: string;
}

export type Download = "png" | "gif" | "metrics" | "log" | "save" | "ir";

/** All that another engine needs to start a run. Params are as a person would type them. */
export interface Content {
  ir: string;
  source?: string;
  params?: Record<string, string>;
  seed: number;
  inputs?: Record<string, FileData>;
  /** In base64. */
  log?: string;
}

export interface Verification {
  /** A "foreign" log is of another model, params, inputs or seed, and is not replayed. */
  outcome: "same" | "different" | "unfinished" | "foreign";
  reason?: string;
  /** How many hashes agreed, how far the replay got, and where the log ends. */
  checked: number;
  step: number;
  last: number;
  /** The log changes the rules on its way. */
  newRules?: boolean;
}

type Nothing = Record<string, never>;

/** Each command's arguments and result. Other modules add theirs by augmenting this. */
export interface Commands {
  hello: {
    args: Nothing;
    result: { protocol: number; runs: RunInfo[]; given: boolean; hosted?: boolean; file?: FollowedFile };
  };
  library: { args: Nothing; result: { models: LibraryEntry[] } };
  /** A PNG in base64. */
  thumbnail: { args: { builtin: string }; result: { png: string } };
  source: { args: { builtin: string }; result: { source: string } };
  templates: { args: Nothing; result: { templates: Template[] } };
  reference: { args: Nothing; result: { entries: ReferenceEntry[] } };
  check: {
    args: { source: string; name: string };
    result: { diagnostics: Diagnostic[]; outline?: Outline; printed?: string[] };
  };
  /** Fails with "conflict" unless `revision` is that of the file on disk. */
  write: { args: { source: string; revision: string }; result: { revision: string } };

  open: {
    args: {
      model: ModelRef;
      params?: Record<string, Plain>;
      inputs?: Record<string, FileData>;
      seed?: number;
    };
    result: RunInfo;
  };
  close: { args: { run: number }; result: Nothing };
  /** From step 0 with no intents, under the same number. */
  restart: {
    args: { run: number; seed?: number; params?: Record<string, Plain>; inputs?: Record<string, FileData> };
    result: RunInfo;
  };
  /** A second run with the same past, at the same step. */
  fork: { args: { run: number }; result: RunInfo };

  /** The runs keep in step with each other. `speed` is steps a second; 0 is flat out. */
  play: { args: { runs: number[]; speed: number }; result: Nothing };
  pause: { args: { runs: number[] }; result: Nothing };
  /** `by` is negative to step back. */
  step: { args: { runs: number[]; by: number }; result: Nothing };
  seek: { args: { runs: number[]; step: number }; result: Nothing };

  submit: { args: { run: number; proposal: Proposal }; result: Verdict };
  /** Sets a field in the cells within `radius` of a stroke through `points`. */
  paint: {
    args: { run: number; kind: string; field: string; value: Plain; points: [number, number][]; radius: number };
    result: Verdict;
  };
  /** The topmost entity drawn within `radius` of a point. */
  pick: { args: { run: number; at: [number, number]; radius: number }; result: { entity?: Entity } };
  /** Puts an entity in every frame, or with none, stops. */
  follow: { args: { run: number; entity?: EntityRef }; result: Nothing };
  difference: { args: { a: number; b: number }; result: Difference };
  download: { args: { run: number; what: Download }; result: FileData & { type: string; note?: string } };
  /** The thumbnail is a PNG in base64. */
  content: { args: { run: number; log?: boolean }; result: { content: Content; thumbnail?: string } };
  verify: { args: { run: number; log: string }; result: Verification };

  /** The most pixels worth sending along a side of a raster, and whether to send contacts. Asks for a fresh frame. */
  view: { args: { run: number; resolution?: number; contacts?: boolean }; result: Nothing };
  /** What a solid's `scenery` names. */
  scenery: { args: { run: number; scenery: string }; result: Scenery };
  /** The last frame has been drawn, so the next may come. */
  drawn: { args: Nothing; result: Nothing };
}

/** What the engine says unasked. Other modules add theirs by augmenting this. */
export interface Events {
  /** The first message of every connection. */
  hello: Commands["hello"]["result"];
  /** A run's rules or params have changed, by an intent or by a rewind past one. */
  run: RunInfo;
  /** The followed file has changed on disk. */
  file: FollowedFile;
  /** The last message of a host. There is no hash if the step was cut short. */
  ended: { step: number; hash?: string; failure?: Failure };
}

/** Rows of metrics. Drop those held from index `keep` on, then append these. */
export interface SeriesUpdate {
  keep: number;
  names: string[];
  steps: number[];
  times: number[];
  /** By name, then by row. */
  values: (number | null)[][];
}

export interface BodyStatus extends Shape, EntityRef {
  /** What a proposal calls it. */
  label: string;
  zone?: string;
  asleep: boolean;
}

export interface ActorStatus {
  label: string;
  busy: boolean;
  /** The verb under way. */
  doing?: string;
  /** How its last action ended. */
  outcome?: "done" | "stuck" | "timed out";
  carrying?: string;
}

export interface VerbOffer {
  verb: string;
  effect: "drive" | "climb" | "carry" | "release" | "episode";
  maxDistance: number;
  targets: ("point" | "body" | "zone")[];
}

export interface Belief {
  subject: { body?: string; zone?: string };
  key: "at" | "seen" | "holds" | "contains" | "visited";
  value: string | number | null;
  confidence: number;
  source: number;
  trust: string;
}

export interface MindStatus {
  body: string;
  sees: string[];
  goals: { kind: "reach" | "use"; zone?: string; target?: string; met: boolean }[];
  beliefs: Belief[];
}

/** The committed step of a model with bodies. */
export interface WorldStatus {
  /** The name to ask for it by. */
  scenery: string;
  /** The actors come first. */
  bodies: BodyStatus[];
  actors: ActorStatus[];
  verbs: VerbOffer[];
  minds: MindStatus[];
  refusal?: { step: number; reason: string };
  /** Some bodies, actors, minds or beliefs are left out. */
  partial?: boolean;
}

export interface Status {
  run: number;
  step: number;
  time: number;
  /** The span that can be sought at once. */
  first: number;
  reached: number;
  hash: string;
  playing: boolean;
  /** Steps a second, lately. */
  rate: number;
  /** Why it takes no more steps. */
  stopped?: string;
  failure?: Failure;
  goal?: boolean;
  metrics: Record<string, Plain>;
  /** The steps at which intents came in, thinned to a few hundred. */
  intents: number[];
  followed?: Entity;
  /** If the model has bodies. */
  world?: WorldStatus;
  /** Covers the whole span, rewound or not. */
  series?: SeriesUpdate;
  /** Milliseconds spent on this frame's steps, and on its draw lists. */
  cost: { engine: number; view: number };
}

/** Where an array lies among the bytes that follow a frame's header. `offset` is a multiple of 4. */
export interface Span {
  offset: number;
  length: number;
}

/** Shapes of one sort: some 32-bit floats each, and four bytes of colour each. */
export interface Marks<Floats = Float32Array, Bytes = Uint8Array> {
  count: number;
  geometry: Floats;
  colors: Bytes;
}

export interface Raster<Bytes = Uint8Array> extends Box {
  columns: number;
  rows: number;
  /** Hexagons with a corner at the top, and odd rows half a pixel to the right. */
  hex?: boolean;
  /** RGBA, row by row; or with a palette of RGBA colours, one index a pixel. */
  pixels: Bytes;
  palette?: Bytes;
}

export interface Label {
  at: [number, number];
  text: string;
  /** How far along the text `at` lies, from 0 to 1. */
  align?: number;
  color?: string;
}

export interface Layer<Floats = Float32Array, Bytes = Uint8Array> {
  image?: Raster<Bytes>;
  /** x, y, w, h */
  rects?: Marks<Floats, Bytes>;
  /** x1, y1, x2, y2, width */
  segments?: Marks<Floats, Bytes>;
  /** x, y, radius, heading x, heading y. With a heading, an arrowhead. */
  discs?: Marks<Floats, Bytes>;
  labels?: Label[];
}

export interface Legend {
  title?: string;
  keys?: { label: string; color: string }[];
  ramp?: string[];
  min: number;
  max: number;
}

export type Triple = [number, number, number];

/** A box (0), a sphere (1) or a capsule along its own y (2). */
export interface Shape {
  form: number;
  pos: Triple;
  rot: [number, number, number, number];
  half: Triple;
}

/** What never moves. */
export interface Scenery {
  shapes: Shape[];
  /** In base64: x, y and z of each corner, as little-endian 32-bit floats. */
  triangles: string;
  zones: { name: string; min: Triple; max: Triple }[];
  note?: string;
}

/** Bodies in three dimensions, with y up. Each has ten floats: its pos, rot and half. */
export interface Solid<Floats = Float32Array, Bytes = Uint8Array> extends Marks<Floats, Bytes> {
  /** The name to ask for it by. Equal names mean equal scenery. */
  scenery: string;
  /** The corners of a box round the action. */
  focus: [Triple, Triple];
  /** Little-endian, 32 bits each. */
  ids: Bytes;
  /** Each body's form, plus 128 if it is asleep. */
  flags: Bytes;
  /** x, y, z */
  contacts: Floats;
}

export interface Drawing<Floats = Float32Array, Bytes = Uint8Array> {
  kind: string;
  /** "grid", "agents", "graph", "timeline", "spacetime", "3d", or a plugin's. */
  view: string;
  /** Drawings of one panel share their units and lie on top of each other. */
  panel: number;
  bounds: Box;
  layers: Layer<Floats, Bytes>[];
  legend?: Legend[];
  solid?: Solid<Floats, Bytes>;
}

export interface RunFrame<Floats = Float32Array, Bytes = Uint8Array> {
  status: Status;
  drawings: Drawing<Floats, Bytes>[];
  /** Why something is not drawn, or drawn only in part. */
  note?: string;
}

/**
 * A frame is one binary message: the header's length (32 bits, little-endian), the header as
 * JSON padded with spaces to a multiple of 4, then the arrays. It holds the runs that have changed.
 */
export interface FrameHeader {
  runs: RunFrame<Span, Span>[];
}

export interface Command {
  id: number;
  op: string;
  args: unknown;
}

export type Message =
  { id: number; result: unknown } | { id: number; error: Failure } | { event: string; data: unknown };
