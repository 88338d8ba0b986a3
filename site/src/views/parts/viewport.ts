// Zoom and pan that leave the page's scrolling alone: the wheel zooms only with Ctrl held (as a
// trackpad's pinch does), and one finger pans only once the figure is zoomed in.
import { type D3ZoomEvent, pointer, zoom, zoomIdentity } from "d3";
import type { Frame } from "./frame";
import type { Box, Group } from "./marks";

/** The visible part of one axis, as fractions of the whole. */
export type Span = [from: number, to: number];
export type Direction = "x" | "y";

export interface Viewport {
  /** Call on each draw: the box that zooms, and how far each direction may be magnified (1 for not at all). */
  fit(box: Box, most: Record<Direction, number>): void;
  span(direction: Direction): Span;
  /** Brings `span` to the middle, and magnifies it to fill the box as far as is allowed. The other direction stays. */
  show(direction: Direction, span: Span): void;
  /** Pans as little as possible to make `fraction` visible. */
  reveal(direction: Direction, fraction: number): void;
  /** Pans if `event` is an arrow key. */
  panByKey(event: KeyboardEvent): void;
  /** Zooms out. Like `show` and `reveal`, it leaves the drawing to the caller. */
  reset(): void;
}

/** The way in which each key pushes the picture. */
export const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** A button beside those for zooming. `icon` is a path in a square of 16. */
export function addTool(frame: Frame, label: string, icon: string): Group {
  const button = frame.head
    .select(".figure-tools")
    .append("button")
    .attr("type", "button")
    .attr("aria-label", label);
  button.append("svg").attr("viewBox", "0 0 16 16").attr("aria-hidden", true).append("path").attr("d", icon);
  return button;
}

export function createViewport(frame: Frame): Viewport {
  let box: Box = { left: 0, top: 0, width: 1, height: 1 };
  let most = { x: 1, y: 1 };
  const factors = { x: 1, y: 1 };
  const start = { x: 0, y: 0 };
  const extent = (direction: Direction) => 1 / factors[direction];
  const isZoomed = () => factors.x > 1 || factors.y > 1;

  function magnify(direction: Direction, factor: number) {
    factors[direction] = Math.max(1, Math.min(factor, most[direction]));
  }

  function settle() {
    for (const direction of ["x", "y"] as const) {
      magnify(direction, factors[direction]);
      start[direction] = Math.max(0, Math.min(start[direction], 1 - extent(direction)));
    }
    const isFull = factors.x >= most.x && factors.y >= most.y;
    buttons.attr("aria-disabled", ({ grows }) => (grows ? isFull : !isZoomed()));
    tools.property("hidden", isFull && !isZoomed());
    frame.plot.classed("zoomed", isZoomed());
  }

  /** Scales by `by`, taking what was at the pixel `from` to the pixel `to`. */
  function move(by: number, from: number[], to: number[]) {
    const held = {
      x: start.x + ((from[0] - box.left) / box.width) * extent("x"),
      y: start.y + ((from[1] - box.top) / box.height) * extent("y"),
    };
    magnify("x", factors.x * by);
    magnify("y", factors.y * by);
    start.x = held.x - ((to[0] - box.left) / box.width) * extent("x");
    start.y = held.y - ((to[1] - box.top) / box.height) * extent("y");
    settle();
    frame.tooltip.hide();
    frame.drawSoon();
  }
  const pan = (x: number, y: number) => move(1, [0, 0], [x, y]);
  function scale(by: number) {
    const middle = [box.left + box.width / 2, box.top + box.height / 2];
    move(by, middle, middle);
  }

  const TOOLS = [
    { label: "Show all", icon: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3", keys: "0", by: 0, grows: false },
    { label: "Zoom out", icon: "M3 8h10", keys: "-_", by: 0.5, grows: false },
    { label: "Zoom in", icon: "M3 8h10M8 3v10", keys: "+=", by: 2, grows: true },
  ];
  const tools = frame.head.append("div").attr("class", "figure-tools");
  for (const { label, icon, by } of TOOLS)
    addTool(frame, label, icon)
      .classed("zoom-out", by < 1)
      .attr("title", by ? `${label} (or pinch, or Ctrl and scroll)` : label)
      .on("click", () => scale(by));
  const buttons = tools.selectAll("button").data(TOOLS);

  // D3 only reads the gestures: each of its transforms is taken as a change from the one before.
  let last = zoomIdentity;
  const gestures = zoom<HTMLElement, unknown>()
    .clickDistance(4)
    .touchable(true)
    .wheelDelta((event) => Math.max(-0.5, Math.min(0.5, -event.deltaY * (event.deltaMode ? 0.2 : 0.02))))
    .filter((event) => {
      if (event.type === "wheel") return event.ctrlKey || event.metaKey;
      if (event.target.closest("button, [role=slider]")) return false;
      return event.touches?.length > 1 || (isZoomed() && !event.button && !frame.plot.classed("lassoing"));
    })
    .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<HTMLElement, unknown>) => {
      const to = pointer(sourceEvent.touches?.[0] ?? sourceEvent, frame.plot.node());
      move(transform.k / last.k, last.apply(transform.invert(to)), to);
      last = transform;
    });
  frame.plot
    .call(gestures)
    .on("dblclick.zoom", null)
    .on(
      "wheel.pan",
      (event: WheelEvent) => {
        const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
        if (!isZoomed() || (!event.shiftKey && Math.abs(event.deltaX) <= Math.abs(event.deltaY))) return;
        event.preventDefault();
        if (extent("x") < 1) pan(-sideways, 0);
        else pan(0, -sideways);
      },
      { passive: false },
    )
    .on("keydown.zoom", (event: KeyboardEvent) => {
      const tool = TOOLS.find(({ keys }) => keys.includes(event.key));
      if (tool && !event.ctrlKey && !event.metaKey) scale(tool.by);
    });

  return {
    fit(newBox, newMost) {
      box = newBox;
      most = { x: Math.max(1, newMost.x), y: Math.max(1, newMost.y) };
      settle();
    },
    span: (direction) => [start[direction], start[direction] + extent(direction)],
    show(direction, [from, to]) {
      magnify(direction, 1 / (to - from));
      start[direction] = (from + to - extent(direction)) / 2;
      settle();
    },
    reveal(direction, fraction) {
      const size = extent(direction);
      start[direction] = Math.max(fraction - 0.9 * size, Math.min(start[direction], fraction - 0.1 * size));
      settle();
    },
    panByKey(event) {
      const arrow = ARROWS[event.key];
      if (!arrow || !isZoomed()) return;
      event.preventDefault();
      event.stopPropagation();
      pan((arrow[0] * box.width) / 5, (arrow[1] * box.height) / 5);
    },
    reset() {
      factors.x = factors.y = 1;
      settle();
    },
  };
}
