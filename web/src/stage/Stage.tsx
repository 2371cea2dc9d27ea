import type { ReactElement } from "react";
import type { Engine } from "../live/engine";
import type { EntityRef, RunInfo } from "../live/protocol";
import type { StageLink } from "./link";

export interface StageProps {
  engine: Engine;
  info: RunInfo;
  link?: StageLink;
  mark?: EntityRef;
}

export function Stage({ info }: StageProps): ReactElement {
  return <canvas role="img" aria-label={info.title} />;
}
