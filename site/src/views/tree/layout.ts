// A linkage matrix as flat arrays to draw from. A merge's children come before it, so one pass forwards
// and one backwards do everything, however deep the tree.
import type { Tree } from "../../protocol";
import { flagsOf } from "../clusters";
import { nextTask } from "../parts/hooks";

/** Each array has one entry a node, numbered as in SciPy, unless it says otherwise. */
export interface TreeLayout {
  leaves: number;
  root: number;
  /** The children in drawing order; -1 for a leaf. */
  first: Int32Array;
  second: Int32Array;
  /** -1 for the root. */
  parent: Int32Array;
  height: Float64Array;
  /** The greatest height in the branch: more than `height` only above an inversion. */
  peak: Float64Array;
  /** The branch's leaves are `order[rank .. rank + size]`. */
  order: Int32Array;
  rank: Int32Array;
  size: Int32Array;
  /** The branch takes up the slots `start .. start + span`: one a leaf, and a few for a collapsed branch. */
  start: Int32Array;
  span: Int32Array;
  /** In slots, midway between the children. */
  position: Float64Array;
  /** One entry a slot: the leaf or collapsed branch there. */
  tips: Int32Array;
  collapsed: ReadonlySet<number>;
}

const NONE: ReadonlySet<number> = new Set();

export function layOutTree(linkage: Float64Array, flipped: readonly number[] = []): TreeLayout {
  return inOrder(shapeOf(linkage, flipped));
}

function shapeOf(linkage: Float64Array, flipped: readonly number[]) {
  const leaves = linkage.length / 4 + 1;
  const root = 2 * leaves - 2;
  const [first, second, parent] = [0, 0, 0].map(() => new Int32Array(root + 1).fill(-1));
  const [height, peak] = [0, 0].map(() => new Float64Array(root + 1));
  const size = new Int32Array(root + 1).fill(1);
  const flips = new Uint8Array(root + 1);
  for (const node of flipped) flips[node] = 1;
  for (let node = leaves; node <= root; node++) {
    const merge = 4 * (node - leaves);
    const a = linkage[merge + flips[node]] | 0;
    const b = linkage[merge + 1 - flips[node]] | 0;
    first[node] = a;
    second[node] = b;
    parent[a] = parent[b] = node;
    height[node] = linkage[merge + 2];
    peak[node] = Math.max(height[node], peak[a], peak[b]);
    size[node] = size[a] + size[b];
  }
  return { leaves, root, first, second, parent, height, peak, size };
}

function inOrder(shape: ReturnType<typeof shapeOf>): TreeLayout {
  const slots = placeInSlots(shape, shape.size, NONE);
  return { ...shape, ...slots, order: slots.tips, rank: slots.start };
}

let latest: { key: string; layout: TreeLayout } | undefined;

const keyOf = (tree: Tree, flipped: readonly number[]) => `${tree.key} ${flipped}`;

/** Has `layoutOf` ready ahead of the drawing, in tasks of its own, since a large tree would stall the page. */
export async function layOutAhead(tree: Tree, flipped: readonly number[] = []): Promise<void> {
  const key = keyOf(tree, flipped);
  if (latest?.key === key) return;
  const shape = shapeOf(tree.linkage, flipped);
  await nextTask();
  latest = { key, layout: inOrder(shape) };
  await nextTask();
}

/** The layout of a result's tree. The last is kept. */
export function layoutOf(tree: Tree, flipped: readonly number[] = []): TreeLayout {
  const key = keyOf(tree, flipped);
  if (latest?.key !== key) latest = { key, layout: layOutTree(tree.linkage, flipped) };
  return latest.layout;
}

/** `layout` with each of these branches shrunk to a few slots. */
export function withCollapsed(layout: TreeLayout, wanted: readonly number[] = []): TreeLayout {
  const { leaves, root, parent } = layout;
  const nodes = wanted.filter((node) => node >= leaves && node <= root);
  if (!nodes.length) return layout;
  const span = layout.size.slice();
  for (const node of nodes.toSorted((a, b) => a - b)) {
    const freed = Math.max(0, span[node] - Math.ceil(leaves / 40));
    for (let above = node; above >= 0; above = parent[above]) span[above] -= freed;
  }
  return { ...layout, ...placeInSlots(layout, span, new Set(nodes)) };
}

function placeInSlots(
  { leaves, root, first, second }: Pick<TreeLayout, "leaves" | "root" | "first" | "second">,
  span: Int32Array,
  collapsed: ReadonlySet<number>,
) {
  const [COLLAPSED, HIDDEN] = [1, 2];
  const state = new Uint8Array(root + 1);
  for (const node of collapsed) state[node] = COLLAPSED;
  const start = new Int32Array(root + 1);
  const tips = new Int32Array(span[root]);
  const position = new Float64Array(root + 1);
  for (let node = root; node >= leaves; node--) {
    const a = first[node];
    const b = second[node];
    start[a] = start[node];
    start[b] = start[node] + (state[node] ? 0 : span[a]);
    if (state[node] === COLLAPSED) tips.fill(node, start[node], start[node] + span[node]);
    if (state[node]) state[a] = state[b] = HIDDEN;
  }
  for (let leaf = 0; leaf < leaves; leaf++) {
    if (!state[leaf]) tips[start[leaf]] = leaf;
    position[leaf] = start[leaf] + 0.5;
  }
  for (let node = leaves; node <= root; node++) {
    position[node] = state[node]
      ? start[node] + span[node] / 2
      : (position[first[node]] + position[second[node]]) / 2;
  }
  return { start, span, position, tips, collapsed };
}

export function leavesOf({ order, rank, size }: TreeLayout, node: number): Int32Array {
  return order.subarray(rank[node], rank[node] + size[node]);
}

/** One flag a leaf, set for those of this branch. */
export const flagLeaves = (layout: TreeLayout, node: number) =>
  flagsOf(leavesOf(layout, node), layout.leaves);

/** From one flag a leaf to one a node, set if any of its leaves is flagged. */
export function flagBranches({ leaves, root, first, second }: TreeLayout, flags: Uint8Array): Uint8Array {
  const branches = new Uint8Array(root + 1);
  branches.set(flags);
  for (let node = leaves; node <= root; node++)
    branches[node] = branches[first[node]] | branches[second[node]];
  return branches;
}

export function toggled(node: number, nodes: readonly number[] = []): number[] {
  return nodes.includes(node) ? nodes.filter((other) => other !== node) : [...nodes, node];
}
