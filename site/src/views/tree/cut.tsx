// The cut line's handle: a slider that follows the pointer at once, ahead of the engine's answer.
import { bisectLeft, bisectRight, pointer } from "d3";
import type { TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import { counted, formatValue } from "../numbers";
import { over } from "../parts/geometry";
import { textWidth } from "../parts/text";
import { boxOf, turned } from "../track/track";
import { SUPPORT_WIDTH } from "./branches";
import type { PlacedTree } from "./placing";

const THICKNESS = 12;
/** Half the height of the grip. */
const GRIP = 13;
const GRIP_PADDING = 36;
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

interface CutHandleProps {
  tree: PlacedTree;
  height: number;
  /** Null while the engine has yet to answer for this height. */
  clusters: number | null;
  onCut(height: number, isDragging: boolean): void;
}

export function CutHandle({ tree, height, clusters, onCut }: CutHandleProps) {
  const { layout, track, across } = tree;
  const isLevel = track.direction === "x";
  const line = Math.max(across.range()[1], across(height));
  const count = clusters === null ? "" : counted(clusters, "cluster");
  const text = `${count || `Cut at ${formatValue(height)}`}${height > across.domain()[1] ? ", cut higher up" : ""}`;

  /** While it is dragged: how far from the line it was taken, the latest height, and where its grip was. */
  const held = useRef<{ offset: number; height: number; shift: number } | null>(null);
  // A level line's grip holds still under the pointer.
  const shift =
    held.current?.shift ?? (isLevel ? clearPlace(tree, line, textWidth(text, 13) + GRIP_PADDING) : 0);
  const pixelOf = (event: TargetedPointerEvent<HTMLElement>) =>
    turned(track, ...pointer(event, event.currentTarget.parentElement))[1];

  function onPointerDown(event: TargetedPointerEvent<HTMLElement>) {
    if (event.button) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    held.current = { offset: pixelOf(event) - line, height, shift };
  }
  function onPointerMove(event: TargetedPointerEvent<HTMLElement>) {
    if (!held.current) return;
    const pointed = across
      .copy()
      .clamp(true)
      .invert(pixelOf(event) - held.current.offset);
    held.current.height = Number(pointed.toPrecision(4));
    onCut(held.current.height, true);
  }
  function onLostPointerCapture() {
    onCut(held.current?.height ?? height, false);
    held.current = null;
  }
  function onKeyDown(event: KeyboardEvent) {
    // Sideways arrows move the line the way they point, or else as on any slider.
    const steps = { ...STEPS, ArrowRight: isLevel ? 1 : -1, ArrowLeft: isLevel ? -1 : 1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    event.stopPropagation();
    onCut(stepped(layout.peak.slice(layout.leaves).sort(), height, steps), false);
  }

  return (
    <div
      class="figure-cut"
      style={over(boxOf(track, [line - THICKNESS / 2, line + THICKNESS / 2]))}
      role="slider"
      tabIndex={0}
      title={`Cut at ${formatValue(height)}. Drag to move.`}
      aria-label="Cut height"
      aria-orientation={isLevel ? "vertical" : "horizontal"}
      aria-valuemin={0}
      aria-valuemax={Math.max(height, 1.02 * layout.peak[layout.root])}
      aria-valuenow={height}
      aria-valuetext={`Height ${formatValue(height)}${count && `, ${count}`}`}
      {...{ onPointerDown, onPointerMove, onLostPointerCapture, onKeyDown }}
    >
      {/* An upright line's grip stays inside the plot. */}
      <span style={isLevel ? { right: `${shift}px` } : { left: "50%", translate: `max(-50%, ${-line}px)` }}>
        {text}
      </span>
    </div>
  );
}
