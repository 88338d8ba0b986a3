import { colourOf } from "../clusters";
import { counted, formatValue } from "../numbers";
import type { Tip } from "../parts/tooltip";
import { clusterName } from "../texts";
import type { ResultProps } from "../view";
import type { TreeLayout } from "./layout";

/** What to say about a merge in the tree of the rows. */
export function branchTip(props: ResultProps, layout: TreeLayout, node: number, more: string[]): Tip {
  const cluster = props.analysis.tree?.node_clusters[node] ?? -1;
  const whole = cluster >= 0 && props.analysis.clusters.sizes[cluster] === layout.size[node];
  return {
    title: `Branch of ${counted(layout.size[node], "row")}`,
    colour: cluster < 0 ? undefined : colourOf(props, cluster),
    lines: [
      ...(cluster < 0 ? [] : [`${whole ? "All" : "Part"} of ${clusterName(props.names, cluster)}`]),
      `Joined at height ${formatValue(layout.height[node])}`,
      ...(layout.peak[node] > layout.height[node] ? ["An inversion: lower than a merge inside it"] : []),
      ...more,
    ],
  };
}
