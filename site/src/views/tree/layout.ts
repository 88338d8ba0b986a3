// A linkage matrix as flat arrays to draw from. A merge's children come before it, so one pass forwards
// and one backwards do everything, however deep the tree.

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

export function layOutTree(
  linkage: Float64Array,
  flipped: readonly number[] = [],
  collapsed: ReadonlySet<number> = new Set(),
): TreeLayout {
  const leaves = linkage.length / 4 + 1;
  const root = 2 * leaves - 2;
  const [first, second, parent, size, span, rank, start] = [-1, -1, -1, 1, 1, 0, 0].map((initial) =>
    new Int32Array(root + 1).fill(initial),
  );
  const [height, peak, position] = [0, 0, 0].map(() => new Float64Array(root + 1));
  const [FLIPPED, COLLAPSED, HIDDEN] = [1, 2, 4];
  const state = new Uint8Array(root + 1);
  for (const node of flipped) state[node] |= FLIPPED;
  for (const node of collapsed) state[node] |= COLLAPSED;

  for (let node = leaves; node <= root; node++) {
    const merge = 4 * (node - leaves);
    const flip = state[node] & FLIPPED;
    const a = linkage[merge + flip] | 0;
    const b = linkage[merge + 1 - flip] | 0;
    first[node] = a;
    second[node] = b;
    parent[a] = parent[b] = node;
    height[node] = linkage[merge + 2];
    peak[node] = Math.max(height[node], peak[a], peak[b]);
    size[node] = size[a] + size[b];
    span[node] = span[a] + span[b];
    if (state[node] & COLLAPSED) span[node] = Math.min(span[node], Math.ceil(leaves / 40));
  }

  const order = new Int32Array(leaves);
  const tips = new Int32Array(span[root]);
  for (let node = root; node >= 0; node--) {
    if (node < leaves) {
      order[rank[node]] = node;
      if (!(state[node] & HIDDEN)) tips[start[node]] = node;
      continue;
    }
    const a = first[node];
    const b = second[node];
    rank[a] = rank[node];
    rank[b] = rank[node] + size[a];
    start[a] = start[b] = start[node];
    if (state[node] & (COLLAPSED | HIDDEN)) {
      if (!(state[node] & HIDDEN)) tips.fill(node, start[node], start[node] + span[node]);
      state[a] |= HIDDEN;
      state[b] |= HIDDEN;
    } else start[b] += span[a];
  }
  for (let node = 0; node <= root; node++) {
    const tip = node < leaves || state[node] & COLLAPSED;
    position[node] = tip
      ? start[node] + span[node] / 2
      : (position[first[node]] + position[second[node]]) / 2;
  }
  return {
    leaves,
    root,
    first,
    second,
    parent,
    height,
    peak,
    order,
    rank,
    size,
    start,
    span,
    position,
    tips,
    collapsed,
  };
}

export function isTip(layout: TreeLayout, node: number): boolean {
  return node < layout.leaves || layout.collapsed.has(node);
}

export function leavesOf({ order, rank, size }: TreeLayout, node: number): Int32Array {
  return order.subarray(rank[node], rank[node] + size[node]);
}

/** From one flag a leaf to one a node, set if any of its leaves is flagged. */
export function flagBranches({ leaves, root, first, second }: TreeLayout, flags: Uint8Array): Uint8Array {
  const branches = new Uint8Array(root + 1);
  branches.set(flags);
  for (let node = leaves; node <= root; node++)
    branches[node] = branches[first[node]] | branches[second[node]];
  return branches;
}

export function toggled(nodes: readonly number[], node: number): number[] {
  return nodes.includes(node) ? nodes.filter((other) => other !== node) : [...nodes, node];
}
