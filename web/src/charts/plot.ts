import "uplot/dist/uPlot.min.css";
import uPlot from "uplot";
import { formatShort } from "../run/format";
import { farthest, type RunsState, type Workbench } from "../run/workbench";
import { overlay } from "./series";

/** Lines are drawn less often than frames come, which leaves the time to the stage. */
const redrawMs = 100;
const wholeSteps = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((lead) => lead * 10 ** power)).flat();

interface PlotOptions {
  metric: string;
  /** How many runs there are. */
  sides: number;
  /** Whether a value holds until the next, as between events. */
  stepped: boolean;
  onSeek(step: number): void;
  /** Gives the step and the values under the pointer, and nothing when it leaves. */
  onHover(at?: { step: number; values: (number | null | undefined)[] }): void;
}

/** Fills an element with a live chart, and returns the function that removes it. */
export function mountPlot(host: HTMLElement, store: Workbench["store"], options: PlotOptions): () => void {
  const plot = new uPlot(describe(host, options), [[]], host);
  const present = plot.over.appendChild(document.createElement("div"));
  present.className = "chart-present";
  plot.over.addEventListener("click", ({ clientX }) => {
    options.onSeek(Math.max(0, Math.round(plot.posToVal(clientX - plot.over.getBoundingClientRect().left, "x"))));
  });

  let drawn: RunsState["series"] | undefined;
  let span = { first: 0, last: 1 };
  let timer: ReturnType<typeof setTimeout> | undefined;
  const placePresent = (state: RunsState): void => {
    const share = (farthest(state, "step") - span.first) / (span.last - span.first);
    present.style.left = `${100 * Math.min(Math.max(share, 0), 1)}%`;
  };
  const draw = (): void => {
    const state = store.getState();
    const data = overlay(state.runs.map(({ run }) => state.series[run]).reverse(), options.metric);
    const first = data[0][0] ?? 0;
    span = { first, last: Math.max(data[0].at(-1) ?? 0, first + 1) };
    drawn = state.series;
    timer = undefined;
    if (data.length === plot.series.length) {
      plot.setData(data as uPlot.AlignedData);
    }
    placePresent(state);
  };
  draw();
  const unsubscribe = store.subscribe((state) => {
    if (state.series !== drawn) {
      timer ??= setTimeout(draw, redrawMs);
    }
    placePresent(state);
  });

  const sizes = new ResizeObserver(() => plot.setSize({ width: host.clientWidth, height: host.clientHeight }));
  sizes.observe(host);
  return () => {
    unsubscribe();
    clearTimeout(timer);
    sizes.disconnect();
    plot.destroy();
  };
}

function describe(host: HTMLElement, { sides, stepped, onHover }: PlotOptions): uPlot.Options {
  // A canvas cannot read light-dark(), so the page resolves each colour first.
  const color = (token: string, strength = 100): string => {
    host.style.color = `color-mix(in srgb, var(${token}) ${strength}%, transparent)`;
    return getComputedStyle(host).color;
  };
  const axis: uPlot.Axis = {
    stroke: color("--muted"),
    font: `10px ${getComputedStyle(host).fontFamily}`,
    ticks: { show: false },
    gap: 4,
    values: (_, splits) => splits.map(formatShort),
  };
  const line = (side: number): uPlot.Series => ({
    stroke: color(`--series-${side + 1}`),
    fill: sides === 1 ? color("--series-1", 9) : undefined,
    width: 1.5,
    paths: stepped ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
    points: { show: false },
  });
  const hover = ({ cursor: { idx }, data: [steps, ...columns] }: uPlot): void =>
    onHover(
      idx == null ? undefined : { step: steps[idx] ?? 0, values: columns.map((column) => column[idx]).reverse() },
    );
  return {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { size: 6 } },
    scales: {
      y: { range: (_, min, max) => (min || max ? uPlot.rangeNum(min, max, 0.1, true) : [0, 1]) },
      x: { time: false, range: (_, min, max) => [min ?? 0, Math.max(max ?? 0, (min ?? 0) + 1)] },
    },
    axes: [
      { ...axis, size: 18, space: 56, incrs: wholeSteps, grid: { show: false } },
      {
        ...axis,
        space: 22,
        size: (_, labels) => 10 + 6 * Math.max(4, ...(labels ?? []).map((label) => label.length)),
        grid: { stroke: color("--line", 70), width: 1 },
      },
    ],
    // A is drawn last, so that the past which both share has its colour.
    series: [{}, ...Array.from({ length: sides }, (_, side) => line(side)).reverse()],
    hooks: { setCursor: [hover] },
  };
}
