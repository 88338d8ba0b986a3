// What every figure sits in: a head for the legend and buttons, and a plot that fills the rest of the root.
import { select } from "d3";
import { type Box, FONT, FONT_SIZE, type Group } from "./marks";
import { createTooltip, type Tooltip } from "./tooltip";
import "../views.css";

/** Something to draw on: the screen, or paper when the figure is saved. */
export interface Sheet {
  svg: Group;
  width: number;
  height: number;
  onPaper: boolean;
  /** A blank canvas behind the marks, covering `box`, with `ratio` of its pixels to one of the sheet's. */
  canvas(box: Box, ratio: number): CanvasRenderingContext2D;
  /** Takes painting that is too long for one task, and runs one step a task. */
  inSteps(steps: Iterator<void>): void;
}

export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

export interface Frame {
  /** HTML above the plot. It takes no room while it is empty. */
  head: Group;
  /** The HTML element that holds the SVG, and anything laid over it. */
  plot: Group;
  svg: Group;
  tooltip: Tooltip;
  /** Sets the figure's text description. */
  describe(text: string): void;
  /** Says something to a screen reader. */
  announce(text: string): void;
  draw(): void;
  /** Draws once at the next frame, however often it is called. */
  drawSoon(): void;
  /** Draws at once if `marks` are few, and otherwise soon, so as not to lengthen the caller's task. */
  drawFor(marks: number): void;
  destroy(): void;
}

/** Fills `root`, whose size the parent sets. `draw` is called again whenever that size changes. */
export function createFrame(root: HTMLElement, name: string, draw: (sheet: Sheet) => void): Frame {
  root.dataset.view = name;
  const figure = select(root).append("div").attr("class", "figure-frame");
  const head = figure.append("div").attr("class", "figure-head");
  const plot = figure.append("div").attr("class", "figure-plot");
  const status = figure.append("div").attr("class", "figure-status").attr("aria-live", "polite");
  const svg = plot.append("svg").attr("role", "img").call(setType);
  const element = plot.node() as HTMLElement;
  const tooltip = createTooltip(plot);
  let drawnSize = "";
  let large = false;
  let due: object | undefined;
  let painting: Iterator<void> | undefined;

  async function inSteps(steps: Iterator<void>) {
    painting = steps;
    while (painting === steps && !steps.next().done) await nextTask();
  }

  function drawNow() {
    due = painting = undefined;
    const { clientWidth: width, clientHeight: height } = element;
    drawnSize = `${width} ${height}`;
    if (!width || !height) return;
    svg.attr("width", width).attr("height", height);
    let painted = false;
    const canvas: Sheet["canvas"] = (box, ratio) => {
      painted = true;
      if (plot.selectChild("canvas").empty()) plot.insert("canvas", "svg");
      return blankCanvas(plot.selectChild("canvas").call(cover, box).node() as HTMLCanvasElement, box, ratio);
    };
    draw({ svg, width, height, onPaper: false, canvas, inSteps });
    if (!painted) plot.selectChild("canvas").remove();
  }

  function drawSoon() {
    if (due) return;
    const request = {};
    due = request;
    requestAnimationFrame(async () => {
      // The frame's own task also lays out and paints the page, which is enough for one.
      if (large) await nextTask();
      if (due === request) drawNow();
    });
  }

  function drawForSize() {
    if (large) drawSoon();
    else drawNow();
  }

  const observer = new ResizeObserver(() => {
    if (drawnSize !== `${element.clientWidth} ${element.clientHeight}`) drawForSize();
  });
  observer.observe(element);

  return {
    head,
    plot,
    svg,
    tooltip,
    describe: (text) => void svg.attr("aria-label", text),
    announce: (text) => void status.text(text),
    draw: drawNow,
    drawSoon,
    drawFor(marks) {
      large = marks > 2000;
      drawForSize();
    },
    destroy() {
      due = painting = undefined;
      observer.disconnect();
      figure.remove();
      delete root.dataset.view;
    },
  };
}

export function setType(svg: Group): void {
  svg.attr("font-family", FONT).attr("font-size", FONT_SIZE).attr("fill", "var(--ink)");
}

/** Lays an HTML element over `box`. */
export function cover(element: Group, box: Box): void {
  for (const side of ["left", "top", "width", "height"] as const) element.style(side, `${box[side]}px`);
}

export function blankCanvas(canvas: HTMLCanvasElement, box: Box, ratio: number): CanvasRenderingContext2D {
  canvas.width = Math.max(1, Math.round(box.width * ratio));
  canvas.height = Math.max(1, Math.round(box.height * ratio));
  // The pixels are computed in script and read back when saving, so the GPU would only add copies.
  return canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
}

/** Whether any of these props differs, by identity, from last time. */
export function changed<Props>(before: Props | undefined, now: Props, ...keys: (keyof Props)[]): boolean {
  return !before || keys.some((key) => !same(before[key], now[key]));
}

/** Plain arrays are short and often rebuilt, so they are compared by content. */
function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, i) => item === b[i]);
  return (a ?? null) === (b ?? null);
}
