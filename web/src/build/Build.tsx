import type { ReactElement } from "react";
import type { Engine } from "../live/engine";
import type { ModelRef, Verdict } from "../live/protocol";

export interface BuildProps {
  engine: Engine;
  /** Each new object opens a draft. */
  start?: { source: string; name: string; like?: string };
  onRun(model: ModelRef): Promise<void>;
  onApply?(source: string): Promise<Verdict>;
}

export function Build({ start }: BuildProps): ReactElement {
  return <pre>{start?.source}</pre>;
}
