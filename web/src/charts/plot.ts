import "uplot/dist/uPlot.min.css";
import uPlot from "uplot";
import { formatShort, formatValue } from "../run/format";
import { farthest, type RunsState, type Workbench } from "../run/workbench";
import { type Axis, legible, overlay, type Series, stepAt } from "./series";

/** Lines are drawn less often than frames come, which leaves the time to the stage. */
const redrawMs = 100;
const timeGaps = Array.from({ length: 22 }, (_, i) => [1, 2, 5].map((lead) => Number(`${lead}e${i - 6}`))).flat();
const stepGaps = timeGaps.filter((gap) => gap >= 1);

interface PlotOptions {
  metric: string;
  /** How many runs there are. */
  sides: number;
  /** Events are drawn against time, once some has passed, and each value holds until the next. */
  events: boolean;
  onSeek(step: number): void;
  /** Gives the place and the values under the pointer, and nothing when it leaves. */
  onHover(at?: { place: string; values: (number | null | undefined)[] }): void;
}

/** Fills an element with a live chart, and returns the function that removes it. */
export function mountPlot(host: HTMLElement, store: Workbench["store"], options: PlotOptions): () => void {
  let axis: Axis = "steps";
  const plot = new uPlot(
    describe(host, options, () => axis),
    [[]],
    host,
  );
  const present = plot.over.appendChild(document.createElement("div"));
  present.className = "chart-present";
  plot.over.addEventListener("click", ({ clientX }) => {
    const place = plot.data[0][plot.posToIdx(clientX - plot.over.getBoundingClientRect().left)] ?? 0;
    const series = firstSeries(store.getState());
    options.onSeek(series && axis === "times" ? stepAt(series, axis, place) : place);
  });

  let drawn: RunsState["series"] | undefined;
  let span = spanOf();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const placePresent = (state: RunsState): void => {
    const now = axis === "times" ? (state.status[state.runs[0]?.run ?? 0]?.time ?? 0) : farthest(state, "step");
    const share = (now - span[0]) / (span[1] - span[0]);
    present.style.left = `${100 * Math.min(Math.max(share, 0), 1)}%`;
  };
  const draw = (): void => {
    const state = store.getState();
    const times = firstSeries(state)?.times ?? [];
    axis = options.events && times[0] !== times.at(-1) ? "times" : "steps";
    const data = overlay(state.runs.map(({ run }) => state.series[run]).reverse(), options.metric, axis);

    span = spanOf(data[0][0], data[0].at(-1));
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

function firstSeries({ runs: [info], series }: RunsState): Series | undefined {
  return info && series[info.run];
}

function spanOf(first = 0, last = 0): [number, number] {
  return [first, last > first ? last : first + 1];
}

function describe(host: HTMLElement, { sides, events, onHover }: PlotOptions, along: () => Axis): uPlot.Options {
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
    pxAlign: events,
    paths: events ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
    points: { show: false },
  });
  const name = (place = 0): string => `${along() === "times" ? "time" : "step"} ${formatValue(place)}`;
  const hover = ({ cursor: { idx }, data: [places, ...columns] }: uPlot): void =>
    onHover(
      idx == null ? undefined : { place: name(places[idx]), values: columns.map((column) => column[idx]).reverse() },
    );
  return {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { size: 6 } },
    scales: {
      y: { range: (_, min, max) => (min || max ? uPlot.rangeNum(...legible(min, max), 0.1, true) : [0, 1]) },
      x: { time: false, range: ({ data: [places] }) => spanOf(places[0], places[places.length - 1]) },
    },
    axes: [
      { ...axis, size: 18, space: 56, incrs: () => (along() === "times" ? timeGaps : stepGaps), grid: { show: false } },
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
