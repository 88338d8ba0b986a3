// The heatmap's columns, as a side.
import { range } from "d3";
import { useMemo } from "preact/hooks";
import type { Heatmap } from "../../protocol";
import { flagsOf } from "../clusters";
import type { ColumnColouring } from "../colouring";
import { counted } from "../numbers";
import { widestOf } from "../parts/text";
import { withoutSharedEnds } from "../texts";
import { type Side, stripLines } from "../track/side";
import { layOutTree, toggled } from "../tree/layout";
import type { ResultProps } from "../view";

/** The columns' clusters are grey and lettered, since colours and numbers belong to those of the rows. */
const GREY = "#6b6f76";

/** On screen, the names lack the ends that they share, which a tooltip gives. Paper has them whole. */
export function useColumns(props: ResultProps, heatmap: Heatmap, strips: ColumnColouring[]) {
  const { display, onDisplay, columnMatches } = props;
  const { columns: names, column_linkage: linkage, column_cut: cut, categorical } = heatmap;
  const flipped = display.flipped_columns;
  const layout = useMemo(() => (linkage?.length ? layOutTree(linkage, flipped) : null), [linkage, flipped]);
  const shortNames = useMemo(() => withoutSharedEnds(names), [names]);
  const hits = useMemo(() => columnMatches?.map((name) => names.indexOf(name)), [columnMatches]);
  const clusterOf = (column: number) => (!cut || categorical[column] ? -1 : cut.node_clusters[column]);
  const letter = (cluster: number) => (cut && cluster >= 0 ? [cut.names[cluster]] : []);

  const sideWith = (written: string[]): Side => ({
    noun: "column",
    layout,
    strips,
    name: (column) => written[column],
    widest: widestOf(written),
    clusters: cut
      ? { of: clusterOf, colour: (cluster) => (cluster < 0 ? "none" : GREY), names: letter }
      : undefined,
    itemTarget: (column) => ({
      title: names[column],
      lines: [
        ...letter(clusterOf(column)).map((name) => `Column cluster ${name}`),
        ...stripLines(strips, column),
      ],
    }),
    branchTarget: (node) => ({
      title: `Branch of ${counted(layout?.size[node] ?? 0, "column")}`,
      lines: ["Click to flip"],
      pick: () => onDisplay({ flipped_columns: toggled(node, flipped) }),
    }),
    matched: hits?.length ? flagsOf(hits, names.length) : undefined,
    hits,
  });
  // Whatever the tree does not hold follows it, in its own order.
  const order = Int32Array.from([...(layout?.order ?? []), ...range(layout?.leaves ?? 0, names.length)]);
  return { order, onScreen: sideWith(shortNames), onPaper: () => sideWith(names) };
}
