import { Code, FlaskConical, Images, LayoutGrid, type LucideIcon, Orbit } from "lucide-react";
import { type ComponentType, lazy } from "react";
import { Library } from "../library/Library";
import { RunView } from "../run/RunView";
import { BuildPage } from "./BuildPage";
import type { Site } from "./site";

const Experiments = lazy(async () => ({ default: (await import("../experiments/Experiments")).Experiments }));
const Gallery = lazy(async () => ({ default: (await import("../gallery/Gallery")).Gallery }));

export interface Page {
  /** As in `#/NAME`. */
  name: string;
  title: string;
  Icon: LucideIcon;
  View: ComponentType;
  /** Runs wait while the page is one that does not show them. */
  showsRuns: boolean | "with an item";
  /** What the site must have for the page to be there. */
  needs?: keyof Site;
}

/** In the order of the top bar. The first is also the page of an unknown address. */
const pages: [Page, ...Page[]] = [
  { name: "run", title: "Run", Icon: Orbit, View: RunView, showsRuns: true },
  { name: "library", title: "Library", Icon: LayoutGrid, View: Library, showsRuns: false },
  { name: "build", title: "Build", Icon: Code, View: BuildPage, showsRuns: true },
  { name: "experiments", title: "Experiments", Icon: FlaskConical, View: Experiments, showsRuns: false },
  { name: "gallery", title: "Gallery", Icon: Images, View: Gallery, showsRuns: "with an item", needs: "gallery" },
];

/** An exported model has only its run. */
export function pagesOf(site: Site): [Page, ...Page[]] {
  const [first, ...rest] = pages;
  return site.model ? [first] : [first, ...rest.filter(({ needs }) => !needs || site[needs])];
}
