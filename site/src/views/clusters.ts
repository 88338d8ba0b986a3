// What the figures of a result say and do alike about clusters, points and the selection.

import type { Analysis } from "../protocol";
import { type Entry, type Key, MOST_ENTRIES } from "./frame/Legend";
import type { Target } from "./frame/pointing";
import { counted, formatCount } from "./numbers";
import { clusterColour, paletteIndex, symbolPath } from "./palette";
import { clusterName, pointName, textAt } from "./texts";
import type { ResultProps, Selection } from "./view";

export function colourOf({ analysis }: ResultProps, cluster: number): string {
  return clusterColour(paletteIndex(analysis.clusters, cluster));
}

export function flagsOf(points: Iterable<number>, length: number): Uint8Array {
  const flags = new Uint8Array(length);
  for (const point of points) flags[point] = 1;
  return flags;
}

export function countFlags(flags: Uint8Array | null | undefined): number {
  let count = 0;
  if (flags) for (let point = 0; point < flags.length; point++) count += flags[point];
  return count;
}

export function flagsWhere(codes: Int32Array, code: number): Uint8Array {
  const flags = new Uint8Array(codes.length);
  for (let point = 0; point < codes.length; point++) if (codes[point] === code) flags[point] = 1;
  return flags;
}

/** How many points of each cluster are selected. */
export function selectedCounts({ clusters, labels }: Analysis, selection: Selection): Int32Array {
  const counts = new Int32Array(clusters.count);
  if (selection)
    for (let point = 0; point < labels.length; point++)
      if (labels[point] >= 0) counts[labels[point]] += selection[point];
  return counts;
}

/** Selects `flags`, or with `add` adds them. Picking the same points again lets them go. */
export function pick(
  { selection, onSelect }: Pick<ResultProps, "selection" | "onSelect">,
  flags: Uint8Array,
  add: boolean,
): void {
  let [fresh, others] = [0, 0];
  for (let point = 0; point < flags.length; point++) {
    const selected = selection ? selection[point] : 0;
    if (flags[point] > selected) fresh++;
    else if (flags[point] < selected) others++;
  }
  if (!fresh && !others) onSelect(null);
  else if (!add || !selection) onSelect(flags);
  else onSelect(flags.map((flag, point) => (fresh ? flag | selection[point] : selection[point] & ~flag)));
}

/** The legend's key to the clusters. */
export function clusterKey(props: ResultProps, { shapes = false, colours = true } = {}): Key {
  const { clusters, labels } = props.analysis;
  const selected = selectedCounts(props.analysis, props.selection);
  const entry = (cluster: number, size: number): Entry => ({
    label: clusterName(props.names, cluster),
    colour: colours ? colourOf(props, cluster) : "var(--muted)",
    shape: shapes ? symbolPath(paletteIndex(clusters, cluster), 64) : undefined,
    count: size,
    picked: selected[cluster] === size,
    onPick: (add) => pick(props, flagsWhere(labels, cluster), add),
  });
  const entries = Array.from(clusters.sizes.subarray(0, MOST_ENTRIES), (size, index) => entry(index, size));
  return {
    entries: clusters.noise ? [...entries, entry(-1, clusters.noise)] : entries,
    ofClusters: true,
    more: Math.max(0, clusters.count - MOST_ENTRIES),
  };
}

/** The legend's entry for doubtful rows, if there are any. */
export function doubtfulEntries(props: ResultProps): Entry[] {
  const { doubtful } = props;
  const count = countFlags(doubtful);
  if (!doubtful || !count) return [];
  const help = "When the rows were resampled, these often landed in another cluster";
  const onPick = (add: boolean) => pick(props, doubtful, add);
  return [{ label: "Doubtful", help, shape: symbolPath(0, 30), hollow: true, count, onPick }];
}

export function pointTarget(props: ResultProps, point: number, lines: string[] = []): Target {
  const { analysis, names, doubtful, picture } = props;
  const cluster = analysis.labels[point];
  const text = analysis.texts && textAt(analysis.texts, point);
  return {
    title: pointName(analysis, point),
    colour: colourOf(props, cluster),
    picture: picture?.(point),
    lines: [
      clusterName(names, cluster, analysis.topics),
      ...(text ? [`“${text}”`] : []),
      ...lines,
      ...(doubtful?.[point] ? ["Doubtful: resampling often put it in another cluster"] : []),
    ],
    pick: (add) => pick(props, flagsOf([point], analysis.labels.length), add),
  };
}

export function clusterTarget(props: ResultProps, cluster: number, lines: string[] = []): Target {
  const { analysis, names } = props;
  return {
    title: clusterName(names, cluster, analysis.topics),
    colour: colourOf(props, cluster),
    lines: [clusterSize(props, cluster), ...lines],
    pick: (add) => pick(props, flagsWhere(analysis.labels, cluster), add),
  };
}

export function clusterSize({ analysis: { clusters, noun } }: ResultProps, cluster: number): string {
  return counted(cluster < 0 ? clusters.noise : clusters.sizes[cluster], noun);
}

/** A figure in words: those of `parts` that apply, and then its clusters. */
export function describeFigure(props: ResultProps, ...parts: (string | false | null)[]): string {
  const { analysis, names, selection, doubtful } = props;
  const { clusters, topics } = analysis;
  const LISTED = 8;
  const sizes = Array.from(
    clusters.sizes.subarray(0, LISTED),
    (size, index) => `${clusterName(names, index, topics)} has ${counted(size, "row")}`,
  );
  if (clusters.count > LISTED) sizes.push("the rest are no larger");
  const doubts = countFlags(doubtful);
  const sentences = [
    `${counted(clusters.count, "cluster")}: ${sizes.join(", ")}.`,
    clusters.noise && `${counted(clusters.noise, "row")} in no cluster, as unusual.`,
    doubts && `${formatCount(doubts)} marked as doubtful.`,
    selection && `${counted(countFlags(selection), "row")} selected.`,
  ];
  return [...parts, ...sentences].filter(Boolean).join(" ");
}
