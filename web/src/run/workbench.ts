import { createStore } from "zustand";
import { mergeSeries, type Series } from "../charts/series";
import type { Engine, EngineError } from "../live/engine";
import type { Commands, Content, Difference, Proposal, RunFrame, RunInfo, Status, Verdict } from "../live/protocol";
import { defaultSpeed } from "./speed";

export type Opening = Commands["open"]["args"];
export type Changes = Omit<Commands["restart"]["args"], "run">;

export interface RunsState {
  /** One run, or A and B. */
  runs: RunInfo[];
  /** Tells these runs from earlier ones, whose numbers a new engine uses again. */
  generation: number;
  /** Both by run. They change with every frame, so select no more of them than is shown. */
  status: Record<number, Status>;
  series: Record<number, Series>;
  /** The index of the run that the controls change. */
  target: number;
  speed: number;
  /** Where a seek is going, until a frame shows it there. */
  seeking?: number;
  difference?: Difference;
  opening: boolean;
  /** Why there is no run. */
  failure?: Error;
  /** An open that failed for want of a file. */
  lacking?: { opening: Opening; input: string };
}

export function openingOf({ ir, params, inputs, seed }: Content, sealed: boolean): Opening {
  return { model: { ir, sealed }, params, inputs, seed };
}

export const targetRun = (state: RunsState): RunInfo | undefined => state.runs[state.target];
export const isPlaying = (state: RunsState): boolean => state.runs.some(({ run }) => state.status[run]?.playing);

/** The greatest of a number over the runs. */
export function farthest(state: RunsState, of: "step" | "first" | "reached"): number {
  return Math.max(0, ...state.runs.map(({ run }) => state.status[run]?.[of] ?? 0));
}

/** The runs on show, which move together. A method rejects if the engine refuses it. */
export class Workbench {
  readonly store = createStore<RunsState>(() => ({
    runs: [],
    generation: 0,
    status: {},
    series: {},
    target: 0,
    speed: 30,
    opening: true,
  }));
  private opened?: Opening;
  private lastOpen = 0;
  private seeksInFlight = 0;
  private hidden = false;
  private playWhenShown = false;
  /** Whether to play on past the model's own length, where the engine pauses. */
  private endless = false;

  constructor(readonly engine: Engine) {
    engine.on("frame", (frames) => this.takeFrames(frames));
    engine.on("run", (info) => this.takeInfo(info));
  }

  get state(): RunsState {
    return this.store.getState();
  }

  /** The file name under which the runs' source was opened, unless it is a copy of a built-in. */
  get sourceName(): string | undefined {
    const model = this.opened?.model;
    return model && "source" in model && !model.like ? model.name : undefined;
  }

  /** Whether the runs came of this very open. */
  shows(opening: Opening): boolean {
    return this.opened?.model === opening.model && this.state.runs.length > 0;
  }

  private get ids(): number[] {
    return this.state.runs.map(({ run }) => run);
  }

  /** Replaces the runs, or if the model fails, leaves them as they are. Of two opens, the later wins. */
  async open(opening: Opening, { play = true, endless = false } = {}): Promise<void> {
    const ticket = ++this.lastOpen;
    this.store.setState({ opening: true, lacking: undefined });
    let info: RunInfo;
    try {
      info = await this.engine.call("open", opening);
    } catch (error) {
      if (ticket === this.lastOpen) {
        const failure = error as EngineError;
        const { input } = failure;
        this.store.setState({ opening: false, failure, lacking: input ? { opening, input } : undefined });
      }
      throw error;
    }
    const unwanted = ticket === this.lastOpen ? this.ids : [info.run];
    const work: Promise<unknown>[] = unwanted.map((run) => this.engine.call("close", { run }));
    if (ticket === this.lastOpen) {
      this.opened = opening;
      this.adopt([info]);
      const waitsForPlayer = info.clock === "events" && info.keys.length > 0;
      if (play && !waitsForPlayer) {
        work.push(this.play());
        this.endless = endless;
      }
    }
    await Promise.all(work);
  }

  /** Takes up the runs that an engine kept. Any before the last two were left by opens cut short. */
  async resume(kept: RunInfo[]): Promise<void> {
    const wasPlaying = isPlaying(this.state);
    const runs = kept.slice(kept.at(-1)?.fork && kept.at(-1)?.fork?.of === kept.at(-2)?.run ? -2 : -1);
    if (runs.map(({ run }) => run).join() === this.ids.join()) {
      this.store.setState({ runs, opening: false, seeking: undefined });
    } else {
      this.adopt(runs);
    }
    await Promise.all(kept.slice(0, -runs.length).map(({ run }) => this.engine.call("close", { run })));
    if (wasPlaying) {
      await this.play();
    }
  }

  /** Starts the model again on an engine that has lost it. Returns false if there was none. */
  async reopen(): Promise<boolean> {
    const [info] = this.state.runs;
    const play = isPlaying(this.state);
    this.store.setState({ runs: [] });
    if (!info || (info.sealed && !this.opened)) {
      return false;
    }
    const written = { source: info.source ?? "", name: "model.star" };
    const known = this.opened && "trial" in this.opened.model ? undefined : this.opened; // its experiment is lost too
    const opening = known ?? { model: info.builtin ? { builtin: info.builtin } : written };
    const changed = info.params.filter((param) => param.value !== param.default);
    const setting = { seed: info.seed, params: Object.fromEntries(changed.map((p) => [p.name, p.value ?? "inf"])) };
    // A log or a save has its own setting, and takes no other.
    await this.open("file" in opening.model ? opening : { ...opening, ...setting }, { play });
    return true;
  }

  /** Forgets runs that the engine no longer has. */
  abandon(failure?: Error): void {
    this.lastOpen++;
    this.adopt([]);
    this.store.setState({ failure, target: 0 });
  }

  /** Runs that nobody can see wait, and go on when they are shown again. */
  async setHidden(hidden: boolean): Promise<void> {
    if (hidden === this.hidden) {
      return;
    }
    this.hidden = hidden;
    if (hidden) {
      this.playWhenShown = isPlaying(this.state);
    }
    if (this.playWhenShown) {
      await (hidden ? this.pause() : this.play());
    }
  }

  async play(): Promise<void> {
    if (this.hidden) {
      this.playWhenShown = true;
      return;
    }
    const { speed } = this.state;
    this.store.setState({ difference: undefined });
    await this.engine.call("play", { runs: this.ids, speed: speed === Infinity ? 0 : speed });
  }

  async pause(): Promise<void> {
    this.endless = false;
    await this.engine.call("pause", { runs: this.ids });
  }

  /** Gives up on whatever the engine is busy with, such as a model that never finishes opening. */
  async interrupt(): Promise<void> {
    await this.engine.call("pause", { runs: [] });
  }

  /** Runs that have finished play again from their start. */
  async toggle(): Promise<void> {
    if (isPlaying(this.state)) {
      return this.pause();
    }
    if (this.ids.every((run) => this.state.status[run]?.stopped)) {
      await this.seek(farthest(this.state, "first"));
    }
    return this.play();
  }

  async setSpeed(speed: number): Promise<void> {
    this.store.setState({ speed });
    if (isPlaying(this.state)) {
      await this.play();
    }
  }

  async step(by: number): Promise<void> {
    this.endless = false;
    await this.engine.call("step", { runs: this.ids, by });
  }

  /** The engine drops a seek that another has overtaken. */
  async seek(step: number): Promise<void> {
    this.endless = false;
    this.seeksInFlight++;
    this.store.setState({ seeking: step });
    try {
      await this.engine.call("seek", { runs: this.ids, step });
    } finally {
      this.seeksInFlight--;
    }
  }

  async restart(): Promise<void> {
    await Promise.all(this.ids.map(async (run) => this.takeInfo(await this.engine.call("restart", { run }))));
    this.store.setState({ difference: undefined });
  }

  /** Starts the target again with another seed or input. */
  async change(changes: Changes): Promise<void> {
    this.takeInfo(await this.engine.call("restart", { run: this.target(), ...changes }));
    if (this.opened && changes.inputs && this.state.target === 0 && !("file" in this.opened.model)) {
      this.opened = { ...this.opened, inputs: { ...this.opened.inputs, ...changes.inputs } };
    }
    await this.changed(true);
  }

  async submit(proposal: Proposal): Promise<Verdict> {
    const verdict = await this.engine.call("submit", { run: this.target(), proposal });
    if (verdict.admitted) {
      await this.changed(verdict.restarted === true);
    }
    return verdict;
  }

  /** Pauses, so that what differs in B can be set before either moves. */
  async fork(): Promise<void> {
    const { runs, generation } = this.state;
    if (runs.length !== 1) {
      return;
    }
    const [, fork] = await Promise.all([this.pause(), this.engine.call("fork", { run: this.target() })]);
    if (this.state.runs.length === 1 && this.state.generation === generation) {
      this.store.setState({ runs: [...this.state.runs, fork], target: 1 });
    } else {
      await this.engine.call("close", { run: fork.run });
    }
  }

  async close(run: number): Promise<void> {
    this.store.setState({ runs: this.state.runs.filter((info) => info.run !== run), target: 0, difference: undefined });
    await this.engine.call("close", { run });
  }

  /** Takes both runs to the step at which they part, if they do. */
  async findDifference(): Promise<void> {
    const [a, b] = this.ids;
    if (a === undefined || b === undefined) {
      return;
    }
    const [, difference] = await Promise.all([this.pause(), this.engine.call("difference", { a, b })]);
    if (this.ids[1] !== b) {
      return;
    }
    if (!difference.identical) {
      await this.seek(difference.step);
    }
    this.store.setState({ difference });
  }

  private target(): number {
    const info = targetRun(this.state);
    if (!info) {
      throw new Error("no model is running: run one first");
    }
    return info.run;
  }

  /** A run that has started again catches up with its twin, which a play does by itself. */
  private async changed(restarted: boolean): Promise<void> {
    this.store.setState({ difference: undefined });
    const twin = this.state.status[this.ids[1 - this.state.target] ?? -1];
    if (restarted && twin && !twin.playing) {
      await this.seek(twin.step);
    }
  }

  private adopt(runs: RunInfo[]): void {
    const [info] = runs;
    const same = info?.title === this.state.runs[0]?.title;
    this.endless = false;
    this.playWhenShown = false;
    this.store.setState(
      {
        runs,
        generation: this.state.generation + 1,
        status: {},
        series: {},
        target: runs.length - 1,
        speed: info && !same ? defaultSpeed(info) : this.state.speed,
        opening: false,
      },
      true,
    );
  }

  private takeInfo(info: RunInfo): void {
    this.store.setState({ runs: this.state.runs.map((old) => (old.run === info.run ? info : old)) });
  }

  private takeFrames(frames: RunFrame[]): void {
    const status = { ...this.state.status };
    let { series } = this.state;
    for (const frame of frames.filter((frame) => this.ids.includes(frame.status.run))) {
      const { run, series: update } = frame.status;
      status[run] = frame.status;
      series = update ? { ...series, [run]: mergeSeries(series[run], update) } : series;
    }
    this.store.setState({ status, series, seeking: this.seeksInFlight > 0 ? this.state.seeking : undefined });
    if (this.endless && !isPlaying(this.state) && farthest(this.state, "step") === this.state.runs[0]?.steps) {
      this.endless = false;
      this.play().catch(() => {}); // a lost connection says so itself
    }
  }
}
