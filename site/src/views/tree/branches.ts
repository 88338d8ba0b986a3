// The lines of a tree. Only what can be seen is visited, so the work is bounded by pixels, not leaves.
import type { ScaleLinear } from "d3";
import { clippedLayer, type Group, layer, place, rounded } from "../parts/marks";
import { boxOf, type Track, turned } from "../parts/track";
import type { TreeLayout } from "./layout";

/** A tree placed on a sheet. */
export interface PlacedTree {
  layout: TreeLayout;
  track: Track;
  /** From a height to pixels across the track. Its range runs from the leaves to the top. */
  across: ScaleLinear<number, number>;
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

export function placeTree(layout: TreeLayout, track: Track, scale: ScaleLinear<number, number>): PlacedTree {
  const { leaves, root, first, second, start, span, position, height, collapsed } = layout;
  const ground = scale(0);
  const slope = (scale.range()[1] - ground) / scale.domain()[1];
  const origin = track.along(0);
  // Far outside the view, lines are cut short: renderers slow down or fail on huge coordinates.
  const alongOf = (node: number) =>
    Math.max(track.from - 9, Math.min(track.to + 9, origin + position[node] * track.step));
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

export interface BranchStyle {
  /** Null for a branch in no one cluster. */
  colour(node: number): string | null;
  /** One flag a node, or null if nothing is selected. */
  selected?: Uint8Array | null;
  /** The height at which a cluster's stem takes its colour. */
  cut?: number | null;
}

const NEUTRAL = "var(--muted)";

export function drawBranches(parent: Group, name: string, tree: PlacedTree, style: BranchStyle): void {
  const { layout, track, elbows } = tree;
  const [ground, top] = tree.across.range();
  const lines = new Map<string, string[]>();
  const wedges: { path: string; colour: string; faded: boolean }[] = [];
  const at = (along: number, across: number) => turned(track, rounded(along), rounded(across)).join();

  for (const { node, fromAlong, fromAcross, along, across, folded } of elbows) {
    const faded = !!style.selected && !style.selected[node];
    const add = (colour: string, path: string) => {
      const key = `${faded ? "faded" : "plain"} ${colour}`;
      if (!lines.get(key)?.push(path)) lines.set(key, [path]);
    };
    const colour = style.colour(node) ?? NEUTRAL;
    const corner = `M${at(fromAlong, fromAcross)}L${at(along, fromAcross)}L`;
    const end = at(along, folded ? ground : across);
    if (colour !== NEUTRAL && node !== layout.root && !style.colour(layout.parent[node])) {
      const cut = Math.max(fromAcross, Math.min(across, tree.across(style.cut ?? 0)));
      add(NEUTRAL, corner + at(along, cut));
      add(colour, `M${at(along, cut)}L${end}`);
    } else add(colour, corner + end);

    if (layout.collapsed.has(node)) {
      const [start, stop] = [0.15, layout.span[node] - 0.15].map((slot) =>
        track.along(layout.start[node] + slot),
      );
      wedges.push({ path: `M${at(along, across)}L${at(start, ground)}L${at(stop, ground)}Z`, colour, faded });
    }
  }

  const group = clippedLayer(parent, name, boxOf(track, [ground + 1, top - 5]))
    .attr("fill", "none")
    .attr("stroke-width", track.step >= 10 ? 1.6 : track.step >= 4 ? 1.3 : 1)
    .attr("stroke-linejoin", "round");
  layer(group, "lines")
    .selectAll("path")
    .data([...lines].sort(([a], [b]) => (a < b ? -1 : 1)))
    .join("path")
    .attr("stroke", ([key]) => key.slice("faded ".length))
    .attr("stroke-opacity", ([key]) => (key.startsWith("faded") ? 0.25 : null))
    .attr("d", ([, paths]) => paths.join(""));
  layer(group, "wedges")
    .attr("fill-opacity", 0.3)
    .selectAll("path")
    .data(wedges)
    .join("path")
    .attr("d", ({ path }) => path)
    .attr("fill", ({ colour }) => colour)
    .attr("stroke", ({ colour }) => colour)
    .attr("opacity", ({ faded }) => (faded ? 0.25 : null));
}

/** The node whose stem, crossbar or wedge is nearest to a pixel and within `reach` of it; -1 if none is. */
export function branchAt(
  { layout, track, across: scale, elbows }: PlacedTree,
  x: number,
  y: number,
  reach: number,
) {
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
export function jointOf({ layout, track, across }: PlacedTree, node: number): [number, number] {
  const along = Math.max(track.from, Math.min(track.to, track.along(layout.position[node])));
  return turned(track, along, Math.max(across.range()[1], across(layout.height[node])));
}

/** Shades a branch from its joint out to the pixel `far`, across the track. */
export function highlightBranch(group: Group, tree: PlacedTree, node: number, far: number): void {
  const { layout, track } = tree;
  const [x, y] = jointOf(tree, node);
  const box = boxOf(
    track,
    [turned(track, x, y)[1] - 3, far],
    [layout.start[node], layout.start[node] + layout.span[node]],
  );
  group.append("rect").call(place, box).attr("fill", "var(--accent)").attr("fill-opacity", 0.12);
  group.append("circle").attr("cx", x).attr("cy", y).attr("r", 3.5).attr("fill", "var(--ink)");
}
