// The cut line's handle: a slider that follows the pointer at once, ahead of the engine's answer.
import { bisectLeft, bisectRight, pointer } from "d3";
import { counted, formatValue } from "../numbers";
import { cover, type Frame } from "../parts/frame";
import { boxOf, turned } from "../parts/track";
import type { PlacedTree } from "./branches";
import { SUPPORT_WIDTH } from "./drawing";

export interface CutHandle {
  /** Call on each draw. With no tree, the handle is hidden. */
  place(tree: PlacedTree | null, height: number, clusters: number | null): void;
  dragging(): boolean;
}

const THICKNESS = 12;
/** Half the height of the grip. */
const GRIP = 13;
/** How many merges each key moves the cut up by. */
const STEPS: Record<string, number> = {
  ArrowUp: 1,
  ArrowDown: -1,
  PageUp: 5,
  PageDown: -5,
  End: Infinity,
  Home: -Infinity,
};

/** Midway between two merges, `steps` distinct heights above or below `height`. */
function stepped(heights: Float64Array, height: number, steps: number): number {
  let below = bisectRight(heights, height);
  for (; steps > 0 && below < heights.length; steps--) below = bisectRight(heights, heights[below]);
  for (; steps < 0 && below > 0; steps++) below = bisectLeft(heights, heights[below - 1]);
  return below === heights.length
    ? 1.02 * heights[below - 1]
    : ((heights[below - 1] ?? 0) + heights[below]) / 2;
}

/** Where along the line, from its far end, a grip `width` wide hides no branch. */
function clearPlace({ track, elbows }: PlacedTree, line: number, width: number): number {
  const blocked = elbows
    .filter(({ fromAcross, across, folded }) => fromAcross < line + GRIP && (folded || across > line - GRIP))
    .map(({ fromAlong, fromAcross, along }) => {
      const barStart = fromAcross > line - GRIP ? fromAlong : along;
      return [Math.min(barStart, along) - 4, Math.max(barStart, along) + SUPPORT_WIDTH];
    })
    .sort((a, b) => b[1] - a[1]);
  let end = track.to;
  for (const [start, stop] of blocked) {
    if (end - width >= stop) break;
    end = Math.min(end, start);
  }
  return end - width < track.from ? 0 : track.to - end;
}

export function createCutHandle(frame: Frame, onCut: (height: number) => void): CutHandle {
  let tree: PlacedTree;
  let height = 0;
  let grabbedAt: number | null = null;
  let sorted = { of: new Float64Array(), heights: new Float64Array() } as Record<
    "of" | "heights",
    Float64Array
  >;

  const handle = frame.plot
    .append("div")
    .attr("class", "figure-cut")
    .attr("role", "slider")
    .attr("tabindex", 0)
    .attr("aria-label", "Cut height")
    .attr("aria-valuemin", 0)
    .property("hidden", true);
  const grip = handle.append("span");
  const pixelOf = (event: PointerEvent) => turned(tree.track, ...pointer(event, frame.plot.node()))[1];
  const linePixel = () => Math.max(tree.across.range()[1], tree.across(height));

  function cutAt(newHeight: number) {
    if (newHeight === height) return;
    height = newHeight;
    onCut(height);
  }

  handle
    .on("pointerdown", (event: PointerEvent) => {
      if (event.button) return;
      handle.node()?.setPointerCapture(event.pointerId);
      grabbedAt = pixelOf(event) - linePixel();
      // A legend that gained a line would resize the tree under the pointer.
      frame.head.style("height", `${frame.head.node().offsetHeight}px`);
    })
    .on("pointermove", (event: PointerEvent) => {
      if (grabbedAt === null) return;
      const pointed = tree.across
        .copy()
        .clamp(true)
        .invert(pixelOf(event) - grabbedAt);
      cutAt(Number(pointed.toPrecision(4)));
    })
    .on("lostpointercapture", () => {
      grabbedAt = null;
      frame.head.style("height", null);
      frame.drawSoon();
    })
    .on("keydown", (event: KeyboardEvent) => {
      // Sideways arrows move the line the way they point, or else as on any slider.
      const right = tree.track.direction === "y" ? -1 : 1;
      const steps = { ...STEPS, ArrowRight: right, ArrowLeft: -right }[event.key];
      if (!steps) return;
      event.preventDefault();
      event.stopPropagation();
      const { peak, leaves } = tree.layout;
      if (sorted.of !== peak) sorted = { of: peak, heights: peak.slice(leaves).sort() };
      cutAt(stepped(sorted.heights, height, steps));
    });

  return {
    place(placed, newHeight, clusters) {
      handle.property("hidden", !placed);
      if (!placed) return;
      [tree, height] = [placed, newHeight];
      const { layout, track, across } = tree;
      const level = track.direction === "x";
      const text = clusters === null ? `Cut at ${formatValue(height)}` : counted(clusters, "cluster");
      cover(handle, boxOf(track, [linePixel() - THICKNESS / 2, linePixel() + THICKNESS / 2]));
      handle
        .attr("aria-orientation", level ? "vertical" : "horizontal")
        .attr("aria-valuemax", Math.max(height, 1.02 * layout.peak[layout.root]))
        .attr("aria-valuenow", height)
        .attr("aria-valuetext", `Height ${formatValue(height)}${clusters === null ? "" : `, ${text}`}`)
        .attr("title", `Cut at ${formatValue(height)}. Drag to move.`);
      grip.text(height > across.domain()[1] ? `${text}, cut higher up` : text);
      const { offsetWidth } = grip.node() as HTMLElement;
      // An upright line's grip stays inside the plot. A level one's holds still under the pointer.
      if (!level) grip.style("--shift", `${Math.max(0, offsetWidth / 2 - linePixel())}px`);
      else if (grabbedAt === null) grip.style("--shift", `${clearPlace(tree, linePixel(), offsetWidth)}px`);
    },
    dragging: () => grabbedAt !== null,
  };
}
