// A track is a line of equal slots (a tree's leaves, a heatmap's rows) and the part of it that is in view.
// What is drawn along one is written once for both directions, in pixels `along` and `across` it.
import { type Box, clamp, type Direction, type Point, type Span } from "../parts/geometry";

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
  /** How many pixels before `from` are free for slanted labels, if not all. */
  lead?: number;
  /** The pixel of a place counted in slots. */
  along(slot: number): number;
  slotAt(pixel: number): number;
}

export function trackOf(direction: Direction, items: Int32Array, [low, high]: Span, [from, to]: Span): Track {
  const step = (to - from) / ((high - low) * items.length);
  const offset = low * items.length;
  const first = Math.floor(offset + 1e-6);
  const last = Math.min(items.length, Math.ceil(high * items.length - 1e-6));
  const along = (slot: number) => from + (slot - offset) * step;
  const slotAt = (pixel: number) => clamp(Math.floor(offset + (pixel - from) / step), first, last - 1);
  return { direction, items, first, last, from, to, step, along, slotAt };
}

/** How many of `items` are in this part of them. */
export const slotsIn = (items: Int32Array, [low, high]: Span) => Math.round((high - low) * items.length);

/** Turns (along, across) into (x, y), and back again. */
export function turned({ direction }: Track, a: number, b: number): Point {
  return direction === "x" ? [a, b] : [b, a];
}

/** The place of text, or of a mark, that is turned to run along the track. */
export function lying(track: Track, along: number, across: number) {
  const [x, y] = turned(track, along, across);
  return { x, y, angle: track.direction === "x" ? 0 : -90 };
}

export const isInView = (track: Track, slot: number) =>
  track.along(slot) >= track.from && track.along(slot) <= track.to;

/** The box between two places across the track, over some slots or else all that is in view. */
export function boxOf(track: Track, across: Span, slots: Span = [track.first, track.last]): Box {
  const [start, end] = slots.map((slot) => clamp(track.along(slot), track.from, track.to));
  const [x, y] = turned(track, start, Math.min(...across));
  const [width, height] = turned(track, end - start, Math.abs(across[1] - across[0]));
  return { x, y, width, height };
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
