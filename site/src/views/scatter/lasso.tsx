// Drawing around points to select them. A mouse can always do it, with Shift once a drag would pan. The
// button makes every drag a lasso, for a finger, and gives the keyboard a pen.
import { type Signal, useSignal } from "@preact/signals";
import { drag, select } from "d3";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { countFlags } from "../clusters";
import { Tool } from "../frame/Frame";
import { adds, Plot, Region } from "../frame/pointing";
import { counted } from "../numbers";
import { ARROWS, at, clamp, middleOf, type Point } from "../parts/geometry";
import { useLatest } from "../parts/hooks";
import type { Points } from "./points";

export type LassoMode = Signal<"off" | "drag" | "keys">;

const LEAST_DRAG = 4;
const PEN_STEP = 20;
const ICON =
  "M5.5 10.6C3.4 10 2 8.7 2 7c0-2.2 2.7-4 6-4s6 1.8 6 4-2.7 4-6 4c-2 0-3-1.5-2.2-1.8S7.5 12 4.5 14";
const HINTS = {
  off: "",
  drag: "Draw around the points to select.",
  keys: "Arrows move the pen, Space sets a corner, Enter selects, Escape stops.",
};

export function LassoButton({ mode }: { mode: LassoMode }) {
  const isOn = mode.value !== "off";
  function onClick({ detail }: MouseEvent) {
    // A click that came from the keyboard has no count.
    mode.value = isOn ? "off" : detail ? "drag" : "keys";
  }
  const title = "Lasso: draw around points to select them. Shift adds.";
  return <Tool label="Lasso" icon={ICON} title={title} aria-pressed={isOn} onClick={onClick} />;
}

/** It is also the plot's stop for the Tab key, under `label`. */
export function Lasso({ mode, label, points }: { mode: LassoMode; label: string; points: Points }) {
  const { viewport } = useContext(Plot);
  const { box } = points.plane;
  const region = useRef<HTMLDivElement>(null);
  /** With the keys, its last corner is the pen. */
  const outline = useSignal<Point[]>([]);
  const status = useSignal("");

  const close = useLatest((add: boolean) => {
    const drawn = outline.value;
    outline.value = [];
    if (drawn.length < 3) return;
    const flags = pointsWithin(points, drawn, add ? points.selection : null);
    points.onSelect(flags.includes(1) ? flags : null);
    [mode.value, status.value] = ["off", `${counted(countFlags(flags), "row")} selected`];
  });

  useLayoutEffect(() => {
    outline.value = mode.value === "keys" ? [middleOf(box)] : [];
    if (mode.value !== "off") status.value = HINTS[mode.value];
    if (mode.value === "keys") region.current?.focus();
  }, [mode.value]);

  useLayoutEffect(() => {
    const isFree = (event: MouseEvent) =>
      event.type === "mousedown" && (event.shiftKey || !viewport.isZoomed);
    const dragging = drag<Element, unknown>()
      .touchable(true)
      .clickDistance(LEAST_DRAG)
      .filter((event) => !event.button && (mode.value === "drag" || (mode.value === "off" && isFree(event))))
      .on("start drag", ({ x, y }) => {
        const [lastX, lastY] = outline.value.at(-1) ?? [Infinity, Infinity];
        if (Math.hypot(x - lastX, y - lastY) >= LEAST_DRAG) outline.value = [...outline.value, [x, y]];
      })
      .on("end", ({ sourceEvent }) => close.current(adds(sourceEvent)));
    const marks = region.current?.parentElement?.querySelector("svg") as Element;
    select(marks).call(dragging).style("touch-action", null);
  }, [viewport]);

  function onKey(event: KeyboardEvent): boolean {
    if (mode.value !== "keys") return false;
    const [corners, arrow] = [outline.value, ARROWS[event.key]];
    const [[x, y], step] = [corners[corners.length - 1], event.shiftKey ? PEN_STEP / 5 : PEN_STEP];
    if (arrow) {
      const across = clamp(x + step * arrow[0], box.x, box.x + box.width);
      outline.value = corners.with(-1, [across, clamp(y + step * arrow[1], box.y, box.y + box.height)]);
    } else if (event.key === " ") {
      [outline.value, status.value] = [[...corners, [x, y]], `Corner ${corners.length}`];
    } else if (event.key === "Enter" || event.key === "Escape") {
      if (event.key === "Enter") close.current(adds(event));
      mode.value = "off";
    } else return false;
    return true;
  }

  const pen = mode.value === "keys" && outline.value.at(-1);
  return (
    <>
      <Region ref={region} label={label} box={box} onKey={onKey} status={status.value} />
      <svg class="lasso" aria-hidden="true">
        <polygon points={outline.value.join(" ")} />
        {pen && <circle transform={at(...pen)} r={4} />}
      </svg>
      {mode.value !== "off" && <div class="figure-hint">{HINTS[mode.value]}</div>}
    </>
  );
}

/** `before`, with a flag too for each visible point that lies within `outline`, by the even-odd rule. */
function pointsWithin(
  { scatter: { x, y }, plane, visible }: Points,
  outline: Point[],
  before: Uint8Array | null,
) {
  // Each line of pixels lists the edges that reach it, so that a point meets few of them.
  const edges = Array.from({ length: Math.ceil(plane.box.y + plane.box.height) + 1 }, (): Point[][] => []);
  outline.forEach((from, corner) => {
    const to = outline[(corner + 1) % outline.length];
    for (let line = Math.floor(Math.min(from[1], to[1])); line <= Math.max(from[1], to[1]); line++)
      edges[line]?.push([from, to]);
  });
  const [left, top] = [plane.x(0), plane.y(0)];
  const [across, down] = [plane.x(1) - left, plane.y(1) - top];
  const flags = new Uint8Array(x.length);
  for (const point of visible) {
    const atX = left + x[point] * across;
    const atY = top + y[point] * down;
    for (const [from, to] of edges[Math.floor(atY)] ?? []) {
      if (from[1] > atY === to[1] > atY) continue;
      if (atX < from[0] + ((atY - from[1]) / (to[1] - from[1])) * (to[0] - from[0])) flags[point] ^= 1;
    }
  }
  return before ? flags.map((flag, point) => flag | before[point]) : flags;
}
