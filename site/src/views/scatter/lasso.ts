// Drawing around points to select them. A mouse can always do it, with Shift once a drag would pan. The
// button makes every drag a lasso, for a finger, and gives the keyboard a pen.
import { pointer } from "d3";
import type { Scatter } from "../../protocol";
import type { Frame } from "../parts/frame";
import { contains, type Group } from "../parts/marks";
import { adds } from "../parts/pointing";
import { ARROWS, addTool } from "../parts/viewport";
import type { Plane } from "./plane";

type Pixel = [number, number];

interface LassoOptions {
  frame: Frame;
  /** The plot's stop for the Tab key. */
  region: Group;
  plane(): Plane | undefined;
  /** Returns a sentence for a screen reader. */
  onLasso(outline: Pixel[], add: boolean): string;
}

const LEAST_DRAG = 4;
const PEN_STEP = 20;
const ICON =
  "M5.5 10.6C3.4 10 2 8.7 2 7c0-2.2 2.7-4 6-4s6 1.8 6 4-2.7 4-6 4c-2 0-3-1.5-2.2-1.8S7.5 12 4.5 14";
const DRAG_HINT = "Draw around the points to select.";
const KEYS_HINT = "Arrows move the pen, Space sets a corner, Enter selects, Escape stops.";

export function createLasso({ frame, region, plane, onLasso }: LassoOptions): void {
  let outline: Pixel[] = [];
  let pen: Pixel | null = null;
  let isOn = false;
  let dragger: number | null = null;
  let hasDragged = false;

  const button = addTool(frame, "Lasso", ICON)
    .attr("title", "Lasso: draw around points to select them. Shift adds.")
    .attr("aria-pressed", false)
    // A click that came from the keyboard has no count.
    .on("click", (event: MouseEvent) => turn(!isOn, event.detail === 0));
  const hint = frame.plot.append("div").attr("class", "figure-hint").property("hidden", true);
  const pixelOf = (event: PointerEvent) => pointer(event, frame.plot.node()) as Pixel;

  function draw() {
    frame.svg.selectChild(".lasso").remove();
    if (!outline.length && !pen) return;
    const group = frame.svg.append("g").attr("class", "lasso");
    group.append("polygon").attr("points", [...outline, ...(pen ? [pen] : [])].join(" "));
    if (pen) group.append("circle").attr("cx", pen[0]).attr("cy", pen[1]).attr("r", 4);
  }

  function turn(on: boolean, byKeys = false) {
    const box = plane()?.box;
    [isOn, outline, dragger] = [on, [], null];
    pen = on && byKeys && box ? [box.left + box.width / 2, box.top + box.height / 2] : null;
    button.attr("aria-pressed", on);
    frame.plot.classed("lassoing", on);
    hint.property("hidden", !on).text(pen ? KEYS_HINT : DRAG_HINT);
    if (on) frame.announce(hint.text());
    if (pen) region.node().focus();
    draw();
  }

  function close(add: boolean) {
    const drawn = [...outline, ...(pen ? [pen] : [])];
    turn(false);
    if (drawn.length > 2) frame.announce(onLasso(drawn, add));
  }

  function onKey(event: KeyboardEvent): boolean {
    const [box, arrow] = [plane()?.box, ARROWS[event.key]];
    if (event.key === "Escape" && (isOn || outline.length)) turn(false);
    else if (!pen || !box) return false;
    else if (event.key === "Enter") close(adds(event));
    else if (event.key === " ") frame.announce(`Corner ${outline.push(pen)}`);
    else if (arrow) {
      const step = event.shiftKey ? PEN_STEP / 5 : PEN_STEP;
      const along = (at: number, from: number, size: number) => Math.max(from, Math.min(at, from + size));
      pen = [
        along(pen[0] - step * arrow[0], box.left, box.width),
        along(pen[1] - step * arrow[1], box.top, box.height),
      ];
      draw();
    } else return false;
    return true;
  }

  const first = { capture: true };
  frame.plot
    .on("pointerdown.lasso", (event: PointerEvent) => {
      const [box, at] = [plane()?.box, pixelOf(event)];
      const isFree = event.pointerType !== "touch" && (event.shiftKey || !frame.plot.classed("zoomed"));
      // A second finger means a pinch.
      const starts = event.isPrimary && !event.button && (isOn || isFree) && box && contains(box, ...at);
      [dragger, outline, pen, hasDragged] = [
        starts ? event.pointerId : null,
        starts ? [at] : [],
        null,
        false,
      ];
      if (starts) frame.plot.classed("lassoing", true);
      draw();
    })
    .on("pointermove.lasso", (event: PointerEvent) => {
      if (event.pointerId !== dragger) return;
      const [at, last] = [pixelOf(event), outline[outline.length - 1]];
      if (Math.hypot(at[0] - last[0], at[1] - last[1]) < LEAST_DRAG) return;
      frame.plot.node().setPointerCapture(event.pointerId);
      frame.tooltip.hide();
      hasDragged = true;
      outline.push(at);
      draw();
    })
    .on("pointerup.lasso pointercancel.lasso", (event: PointerEvent) => {
      if (event.pointerId !== dragger) return;
      if (hasDragged && event.type === "pointerup") close(adds(event));
      else turn(isOn);
    })
    .on("click.lasso", (event: MouseEvent) => hasDragged && event.stopPropagation(), first)
    .on(
      "keydown.lasso",
      (event: KeyboardEvent) => {
        if (!onKey(event)) return;
        event.preventDefault();
        event.stopPropagation();
      },
      first,
    );
}

/** One flag a point, set for those of `visible` that lie within `outline`, by the even-odd rule. */
export function pointsWithin(
  { x, y }: Scatter,
  plane: Plane,
  visible: Int32Array,
  outline: Pixel[],
): Uint8Array {
  // Each line of pixels lists the edges that reach it, so that a point meets few of them.
  const edges = Array.from({ length: Math.ceil(plane.box.top + plane.box.height) + 1 }, (): Pixel[][] => []);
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
  return flags;
}
