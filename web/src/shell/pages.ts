import { Code, FlaskConical, LayoutGrid, type LucideIcon, Orbit } from "lucide-react";
import { type ComponentType, lazy } from "react";
import { Library } from "../library/Library";
import { RunView } from "../run/RunView";
import { BuildPage } from "./BuildPage";

const Experiments = lazy(async () => ({ default: (await import("../experiments/Experiments")).Experiments }));

export interface Page {
  /** As in `#/NAME`. */
  name: string;
  title: string;
  Icon: LucideIcon;
  View: ComponentType;
  /** Runs wait while the page is one that does not show them. */
  showsRuns: boolean;
}

/** In the order of the top bar. The first is also the page of an unknown address. */
export const pages: [Page, ...Page[]] = [
  { name: "run", title: "Run", Icon: Orbit, View: RunView, showsRuns: true },
  { name: "library", title: "Library", Icon: LayoutGrid, View: Library, showsRuns: false },
  { name: "build", title: "Build", Icon: Code, View: BuildPage, showsRuns: true },
  { name: "experiments", title: "Experiments", Icon: FlaskConical, View: Experiments, showsRuns: false },
];
