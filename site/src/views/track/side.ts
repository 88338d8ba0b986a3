// The rows of a dendrogram or a heatmap, or the latter's columns: all that is known of each, wherever it is drawn.
import { range } from "d3";
import { useMemo } from "preact/hooks";
import { clusterTarget, colourOf, flagsOf, pointTarget } from "../clusters";
import type { ColumnColouring } from "../colouring";
import type { Target } from "../frame/pointing";
import { counted, formatValue } from "../numbers";
import { widestName } from "../parts/text";
import { clusterName, pointName } from "../texts";
import { flagBranches, type TreeLayout } from "../tree/layout";
import type { ResultProps } from "../view";
import { type Label, LEAST_LABEL_STEP } from "./Labels";
import { flaggedSlots, type Track } from "./track";

/** An item is a row or a column, or a collapsed branch that stands for several. */
export interface Side {
  noun: "row" | "column";
  layout: TreeLayout | null;
  strips: ColumnColouring[];
  name(item: number): string;
  widest: number;
  /** The band beside the tree. An item in no cluster has -1. */
  clusters?: {
    of(item: number): number;
    colour(cluster: number): string;
    /** The first that fits is written. */
    names(cluster: number): string[];
    target?(cluster: number): Target;
  };
  /** Below the `cut`, for a branch that is in one cluster. */
  branchColour?(node: number): string | undefined;
  cut?: number | null;
  itemTarget(item: number): Target;
  branchTarget(node: number): Target;
  /** One flag an item, and then one for each merge of `layout`. Absent if none is flagged. */
  selected?: Uint8Array;
  matched?: Uint8Array;
  doubted?: Uint8Array;
  /** The hits of a search. Each new list has its first brought into view. */
  hits?: ArrayLike<number> | null;
}

/** `onBranch` gives what the figure adds to a branch: more to say, and what a click does. */
export function useRows(
  props: ResultProps,
  layout: TreeLayout | null,
  strips: ColumnColouring[],
  onBranch: (node: number) => Pick<Target, "lines" | "pick">,
): Side {
  const { analysis, names, selection, matches, doubtful } = props;
  const { labels, tree } = analysis;
  const count = labels.length;
  const clusterOf = (node: number) => (tree?.node_clusters ?? labels)[node];
  const branchColour = (node: number) => (clusterOf(node) < 0 ? undefined : colourOf(props, clusterOf(node)));
  const name = (node: number) =>
    layout && node >= count ? counted(layout.size[node], "row") : pointName(analysis, node);

  function branchTarget(node: number): Target {
    const { size, height, peak } = layout as TreeLayout;
    const [cluster, { lines: more, pick }] = [clusterOf(node), onBranch(node)];
    const share = analysis.clusters.sizes[cluster] === size[node] ? "All" : "Part";
    const lines = [
      ...(cluster < 0 ? [] : [`${share} of ${clusterName(names, cluster)}`]),
      `Joined at height ${formatValue(height[node])}`,
      ...(peak[node] > height[node] ? ["An inversion: lower than a merge inside it"] : []),
    ];
    return { title: `Branch of ${name(node)}`, colour: branchColour(node), lines: [...lines, ...more], pick };
  }
  function withBranches(flags?: Uint8Array | null) {
    if (flags?.includes(1)) return layout ? flagBranches(layout, flags) : flags;
  }
  return {
    noun: "row",
    layout,
    strips,
    name,
    widest: Math.max(
      useMemo(() => widestName(count, name), [analysis]),
      layout?.collapsed.size ? 60 : 0,
    ),
    clusters: {
      of: clusterOf,
      colour: (cluster) => (cluster < 0 ? "var(--rule)" : colourOf(props, cluster)),
      names: (cluster) => (cluster < 0 ? [] : [clusterName(names, cluster), `${cluster + 1}`]),
      target: (cluster) => clusterTarget(props, cluster),
    },
    branchColour,
    cut: tree?.cut_height,
    itemTarget: (point) => pointTarget(props, point, stripLines(strips, point)),
    branchTarget,
    selected: useMemo(() => withBranches(selection), [layout, selection]),
    matched: useMemo(() => withBranches(matches && flagsOf(matches, count)), [layout, matches, count]),
    doubted: useMemo(() => withBranches(doubtful), [layout, doubtful]),
    hits: matches,
  };
}

export const stripLines = (strips: ColumnColouring[], item: number) =>
  strips.map(({ describe }) => describe(item));

/** Every name if there is room, and otherwise those of search hits and collapsed branches. */
export function labelsOf({ layout, name, selected, matched }: Side, track: Track): Label[] {
  const slots =
    track.step >= LEAST_LABEL_STEP ? range(track.first, track.last) : flaggedSlots(track, matched, 12);
  const positions = new Map(slots.map((slot) => [track.items[slot], slot + 0.5]));
  layout?.collapsed.forEach((node) => {
    if (layout.tips[layout.start[node]] === node) positions.set(node, layout.position[node]);
  });
  return Array.from(positions, ([item, position]) => ({
    position,
    text: name(item),
    strong: !!matched?.[item],
    faded: selected && !selected[item],
  }));
}
