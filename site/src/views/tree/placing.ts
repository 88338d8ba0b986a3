// Where a tree's lines fall. Only what can be seen is visited, so the work is bounded by pixels, not leaves.
import type { Pointer } from "../frame/pointing";
import { clamp, type Point } from "../parts/geometry";
import type { Scale } from "../parts/units";
import { type Track, turned } from "../track/track";
import type { TreeLayout } from "./layout";

/** A tree placed on a sheet. */
export interface PlacedTree {
  layout: TreeLayout;
  track: Track;
  /** From a height to pixels across the track. Its range runs from the leaves to the top. */
  across: Scale;
  elbows: Elbow[];
}

/** The line to a node: along its parent's crossbar, then down its own stem. All in pixels. */
export interface Elbow {
  node: number;
  fromAlong: number;
  fromAcross: number;
  along: number;
  across: number;
  /** The branch is too narrow to show its parts, and is drawn as one line down to the leaves. */
  folded: boolean;
}

const FOLD_BELOW = 2.5;

export function placeTree(layout: TreeLayout, track: Track, scale: Scale): PlacedTree {
  const { leaves, root, first, second, start, span, position, height, collapsed } = layout;
  const ground = scale(0);
  const slope = (scale.range()[1] - ground) / scale.domain()[1];
  const origin = track.along(0);
  // Far outside the view, lines are cut short: renderers slow down or fail on huge coordinates.
  const alongOf = (node: number) => clamp(origin + position[node] * track.step, track.from - 9, track.to + 9);
  const acrossOf = (node: number) => Math.max(-9, ground + height[node] * slope);
  const highestInPixel = new Float32Array(Math.ceil(track.to) + 20).fill(Infinity);

  const elbows: Elbow[] = [];
  const stack = [root, alongOf(root), acrossOf(root) - 4];
  while (stack.length) {
    let fromAcross = stack.pop() as number;
    let fromAlong = stack.pop() as number;
    const node = stack.pop() as number;
    const along = alongOf(node);
    const across = acrossOf(node);
    const inView = start[node] < track.last && start[node] + span[node] > track.first;
    const folded = node >= leaves && span[node] * track.step < FOLD_BELOW;
    const near = Math.abs(along - fromAlong) < 1;

    if (!inView || folded || node < leaves || collapsed.has(node)) {
      // A chain has a tip for every leaf, but a pixel needs only the highest of those that fall in it.
      const pixel = Math.max(0, Math.floor(along) + 10);
      if (near && track.step < 1 && highestInPixel[pixel] <= fromAcross + 1) continue;
      highestInPixel[pixel] = Math.min(highestInPixel[pixel], fromAcross);
      elbows.push({ node, fromAlong, fromAcross, along, across, folded });
      continue;
    }
    if (!near || track.step >= 1 || Math.abs(across - fromAcross) >= 1) {
      elbows.push({ node, fromAlong, fromAcross, along, across, folded });
      fromAlong = along;
      fromAcross = across;
    }
    stack.push(second[node], fromAlong, fromAcross, first[node], fromAlong, fromAcross);
  }
  return { layout, track, across: scale, elbows };
}

/**
 * The greatest height worth showing for the slots in view. Near the leaves of a large tree the merges are far
 * lower than the root, so zooming in on the leaves alone would show a flat line.
 */
export function topHeight(layout: TreeLayout, track: Track): number {
  const { leaves, root, first, second, start, span, peak, collapsed } = layout;
  const zoom = track.items.length / ((track.to - track.from) / track.step);
  // The merge that would leave clusters a few views wide. It changes smoothly with zoom, and not with panning.
  const rank = clamp(zoom / 3 - 1, 0, leaves - 2);
  const node = root - Math.floor(rank);
  let top = peak[node] + (peak[node - 1] - peak[node]) * (rank % 1);

  // A branch that is wholly in view is always shown whole.
  const stack = [root];
  while (stack.length) {
    const next = stack.pop() as number;
    const end = start[next] + span[next];
    if (peak[next] <= top || start[next] >= track.last || end <= track.first) continue;
    if ((start[next] >= track.first && end <= track.last) || collapsed.has(next)) top = peak[next];
    else stack.push(first[next], second[next]);
  }
  return top || peak[root] || 1;
}

/** The node whose stem, crossbar or wedge is nearest to a pixel and within `reach` of it; -1 if none is. */
export function branchAt({ layout, track, across: scale, elbows }: PlacedTree, { x, y, reach }: Pointer) {
  const [a, b] = turned(track, x, y);
  const [ground, top] = scale.range();
  if (a < track.from || a > track.to || b > ground || b < top - reach) return -1;
  const outside = (value: number, p: number, q: number) =>
    Math.max(0, Math.min(p, q) - value, value - Math.max(p, q));
  let [nearest, least] = [-1, reach];
  for (const { node, fromAlong, fromAcross, along, across, folded } of elbows) {
    const toStem = Math.hypot(a - along, outside(b, fromAcross, folded ? ground : across));
    const toBar = Math.hypot(outside(a, fromAlong, along), b - fromAcross);
    if (toBar < least && node !== layout.root) [nearest, least] = [layout.parent[node], toBar];
    if (toStem < least) [nearest, least] = [node, toStem];
  }
  const tip = track.items[track.slotAt(a)];
  return tip >= layout.leaves && b >= scale(layout.height[tip]) ? tip : nearest;
}

/** Where a node's stem meets its crossbar, kept inside the view. */
export function jointOf({ layout, track, across }: PlacedTree, node: number): Point {
  const along = clamp(track.along(layout.position[node]), track.from, track.to);
  return turned(track, along, Math.max(across.range()[1], across(layout.height[node])));
}
