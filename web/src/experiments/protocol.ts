import type { Failure, FileData, Plain } from "../live/protocol";

export interface Progress {
  experiment: number;
  runs: number;
  done: number;
  failed: number;
  running: boolean;
  seconds: number;
  failure?: Failure;
}

export interface Axis {
  name: string;
  values: Plain[];
}

export interface Plan {
  title: string;
  axes: [Axis] | [Axis, Axis];
  replicates: number;
  metrics: string[];
  notes?: string[];
  /** The words of the same sweep on the command line, which needs `files` in its folder. */
  command: string[];
  files?: string[];
}

/** One run of an experiment. It has either an error, or a hash and metrics. */
export interface Trial {
  row: number;
  seed: number;
  params: Plain[];
  steps: number;
  hash?: string;
  metrics?: Plain[];
  error?: string;
}

/** The replicates at one choice of params. A margin is half the 95% interval of its mean. */
export interface Point {
  point: number;
  params: Plain[];
  means?: (number | null)[];
  margins?: (number | null)[];
}

export interface Spec {
  vary: string[];
  replicates?: number;
  seed?: number;
  steps?: number;
  until?: number;
}

declare module "../live/protocol" {
  interface Commands {
    experiment: { args: Spec & { run: number }; result: Progress };
    "experiment.stop": { args: Record<string, never>; result: Record<string, never> };
    "experiment.read": {
      args: { experiment?: number; from?: number };
      result: Progress & { plan?: Plan; rows: Trial[]; points: Point[] };
    };
    "experiment.download": { args: { experiment: number }; result: FileData & { type: string; note?: string } };
  }
  interface Events {
    experiment: Progress;
  }
}
