// Input on a figure's marks. Views find what is under the pointer from their own geometry, which works
// alike for SVG and canvas and gives thin lines a generous target.
import { pointer } from "d3";
import type { Frame } from "./frame";
import type { Group } from "./marks";
import type { Tip } from "./tooltip";

/** Something under the pointer. */
export interface Target {
  tip: Tip;
  /** Draws a highlight into an empty layer. */
  highlight?(layer: Group): void;
  /** `add` is true if Shift or Ctrl was held. */
  pick?(add: boolean): void;
}

export interface Pointing {
  /** Shows a target as if it were hovered at this pixel, or with null shows none. */
  show(target: Target | null, x?: number, y?: number): void;
}

export function adds(event: MouseEvent | KeyboardEvent): boolean {
  return event.shiftKey || event.ctrlKey || event.metaKey;
}

/** `find` is given the pixel, and how far from it a mark may be. `onMiss` is a click on nothing, or Escape. */
export function trackPointer(
  frame: Frame,
  find: (x: number, y: number, reach: number) => Target | null,
  onMiss: () => void,
): Pointing {
  let reach = 8;
  /** A finger cannot hover, so what it tapped keeps its tooltip, through redraws, until the next touch. */
  let tapped: [number, number] | null = null;
  let isTouch = false;
  function show(target: Target | null, x = 0, y = 0) {
    frame.svg.selectChild(".highlight").remove();
    frame.svg.style("cursor", target?.pick ? "pointer" : "");
    if (!target) return frame.tooltip.hide();
    target.highlight?.(frame.svg.append("g").attr("class", "highlight").attr("pointer-events", "none"));
    frame.tooltip.show(target.tip, x, y);
  }
  function look(event: MouseEvent): Target | null {
    const [x, y] = pointer(event, frame.plot.node());
    const target = find(x, y, reach);
    show(target, x, y);
    return target;
  }
  function keep(pixel: [number, number]) {
    tapped = pixel;
    const forget = () => {
      tapped = null;
      show(null);
    };
    addEventListener("pointerdown", forget, { once: true, capture: true });
  }
  frame.svg
    .on("pointerdown pointermove", (event: PointerEvent) => {
      isTouch = event.pointerType === "touch";
      reach = isTouch ? 16 : 8;
      if (!isTouch && !event.buttons) look(event);
    })
    .on("pointerleave pointercancel", () => tapped || show(null))
    .on("click", (event: MouseEvent) => {
      const target = look(event);
      if (isTouch && target) keep(pointer(event, frame.plot.node()));
      if (target) target.pick?.(adds(event));
      else onMiss();
    });
  // A click then gives the plot the focus, and with it the keys.
  frame.plot.attr("tabindex", -1).on("keydown.escape", (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    tapped = null;
    show(null);
    onMiss();
  });
  return {
    show(target, x, y) {
      show(target, x, y);
      // The caller is about to draw, and can tell what is there only after that.
      if (!target) queueMicrotask(() => tapped && show(find(...tapped, reach), ...tapped));
    },
  };
}

/** An invisible stop for the Tab key, to be laid over the part of the plot that its keys work on. */
export function keyboardRegion(frame: Frame, label: string, onKey: (event: KeyboardEvent) => void): Group {
  return frame.plot
    .append("div")
    .attr("class", "figure-region")
    .attr("tabindex", 0)
    .attr("role", "application")
    .attr("aria-label", label)
    .on("keydown", onKey);
}
