// A track is a line of equal slots (a tree's leaves, a heatmap's rows) and the part of it that is in view.
// What is drawn along one is written once for both directions, in pixels `along` and `across` it.

import { inkOn } from "../palette";
import { type Box, type Group, layer, rounded, textWidth } from "./marks";
import type { Direction, Span } from "./viewport";

export interface Track {
  direction: Direction;
  /** What is in each slot. */
  items: Int32Array;
  /** The slots that are at least partly in view are `first .. last`, without `last`. */
  first: number;
  last: number;
  /** The pixels at the two ends, and in one slot. */
  from: number;
  to: number;
  step: number;
  /** The pixel of a place counted in slots. */
  along(slot: number): number;
  slotAt(pixel: number): number;
}

export function trackOf(direction: Direction, items: Int32Array, [low, high]: Span, [from, to]: Span): Track {
  const step = (to - from) / ((high - low) * items.length);
  const offset = low * items.length;
  const first = Math.floor(offset + 1e-6);
  const last = Math.min(items.length, Math.ceil(high * items.length - 1e-6));
  return {
    direction,
    items,
    first,
    last,
    from,
    to,
    step,
    along: (slot) => from + (slot - offset) * step,
    slotAt: (pixel) => Math.max(first, Math.min(last - 1, Math.floor(offset + (pixel - from) / step))),
  };
}

/** Turns (along, across) into (x, y), and back again. */
export function turned({ direction }: Track, a: number, b: number): [number, number] {
  return direction === "x" ? [a, b] : [b, a];
}

/** The box between two places across the track, over some slots or else all that is in view. */
export function boxOf(track: Track, across: Span, slots: Span = [track.first, track.last]): Box {
  const [start, end] = slots.map((slot) => Math.max(track.from, Math.min(track.to, track.along(slot))));
  const [left, top] = turned(track, start, Math.min(...across));
  const [width, height] = turned(track, end - start, Math.abs(across[1] - across[0]));
  return { left, top, width, height };
}

export function boxPath({ left, top, width, height }: Box): string {
  return `M${rounded(left)},${rounded(top)}h${rounded(width)}v${rounded(height)}h${rounded(-width)}Z`;
}

export interface Run {
  slots: Span;
  value: number;
}

/** Stretches of slots with one value. Where slots are finer than pixels, it looks at one a pixel. */
export function runsOf(track: Track, valueOfItem: (item: number) => number): Run[] {
  const stride = Math.max(1, Math.floor(1 / track.step));
  const runs: Run[] = [];
  for (let slot = track.first; slot < track.last; slot += stride) {
    const value = valueOfItem(track.items[slot]);
    const end = Math.min(track.last, slot + stride);
    const previous = runs.at(-1);
    if (previous?.value === value) previous.slots[1] = end;
    else runs.push({ slots: [slot, end], value });
  }
  return runs;
}

/** The slots in view whose item is flagged, thinned to be at least `apart` pixels from each other. */
export function flaggedSlots(track: Track, flags: Uint8Array | null | undefined, apart: number): number[] {
  const slots: number[] = [];
  const { items, last } = track;
  const skip = Math.max(1, Math.ceil(apart / track.step));
  for (let slot = track.first; flags && slot < last; slot++) {
    if (!flags[items[slot]]) continue;
    slots.push(slot);
    slot += skip - 1;
  }
  return slots;
}

/** Fills each run between two places across the track, with one path a colour. */
export function drawRuns(
  parent: Group,
  track: Track,
  across: Span,
  runs: Run[],
  colour: (value: number) => string,
) {
  const paths = new Map<string, string>();
  for (const { slots, value } of runs) {
    paths.set(colour(value), (paths.get(colour(value)) ?? "") + boxPath(boxOf(track, across, slots)));
  }
  parent
    .selectChildren("path")
    .data(paths)
    .join("path")
    .attr("shape-rendering", "crispEdges")
    .attr("fill", ([fill]) => fill)
    .attr("d", ([, path]) => path);
}

export const BAND = 15;

/** A band of the clusters' colours, each with its name, or its number if that is all that fits. */
export function drawClusterBand(
  parent: Group,
  track: Track,
  across: number,
  runs: Run[],
  cluster: (index: number) => { colour: string; name: string; short?: string },
): void {
  const band = layer(parent, "band");
  const span: Span = [across, across + BAND];
  const colour = (index: number) => (index < 0 ? "var(--rule)" : cluster(index).colour);
  drawRuns(layer(band, "colours"), track, span, runs, colour);
  const labels = runs.flatMap(({ slots, value }) => {
    const box = boxOf(track, span, slots);
    const [room] = turned(track, box.width, box.height);
    if (value < 0 || room < 9) return [];
    const { name, short = `${value + 1}` } = cluster(value);
    const text = [name, short].find((text) => 1.1 * textWidth(text, 10) + 3 <= room);
    return text ? [{ text, box, value }] : [];
  });
  layer(band, "names")
    .attr("text-anchor", "middle")
    .attr("font-size", 10)
    .attr("font-weight", 600)
    .selectAll("text")
    .data(labels)
    .join("text")
    .attr("transform", ({ box }) => {
      const middle = [box.left + box.width / 2, box.top + box.height / 2].map(rounded);
      return `translate(${middle})${track.direction === "y" ? " rotate(-90)" : ""}`;
    })
    .attr("y", 3.6)
    .attr("fill", ({ value }) => inkOn(colour(value)))
    .text(({ text }) => text);
}

/** Small triangles that point back across the track at search hits, and hollow dots at doubtful rows. */
export function drawFlags(
  parent: Group,
  track: Track,
  across: number,
  kind: "matches" | "doubtful",
  slots: number[],
) {
  const radius = Math.max(2, Math.min(3, track.step / 2 - 0.6));
  const corner = (along: number, offset: number) => turned(track, along, across + offset).map(rounded);
  const shapes = slots.map((slot) => {
    const along = track.along(slot + 0.5);
    if (along < track.from || along > track.to) return "";
    if (kind === "matches")
      return `M${corner(along, -4)}L${corner(along - 4.5, 4)}L${corner(along + 4.5, 4)}Z`;
    const [x, y] = corner(along, 0);
    const arc = `a${rounded(radius)},${rounded(radius)} 0 1 0`;
    return `M${rounded(x - radius)},${y}${arc} ${2 * rounded(radius)},0${arc} ${-2 * rounded(radius)},0`;
  });
  layer(parent, kind, "path")
    .attr("d", shapes.join(""))
    .attr("fill", kind === "matches" ? "var(--accent)" : "var(--paper)")
    .attr("stroke", kind === "matches" ? "var(--paper)" : "var(--ink)");
}
