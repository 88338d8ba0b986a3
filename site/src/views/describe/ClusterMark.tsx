import type { Analysis } from "../../protocol";
import { clusterColour, paletteIndex, symbolPath } from "../palette";
import { clusterName } from "../texts";
import { type DescribeProps, describedName } from "./props";
import "./describe.css";

/** A cluster's colour and shape, as in the figures. Unusual rows are -1. */
export function ClusterMark({ analysis, cluster }: { analysis: Analysis; cluster: number }) {
  const index = paletteIndex(analysis.clusters, cluster);
  return (
    <svg class="swatch" viewBox="-8 -8 16 16" aria-hidden="true">
      <path d={symbolPath(index, 85)} fill={clusterColour(index)} />
    </svg>
  );
}

/** If `brief`, without a suggestion. */
export function Name(props: DescribeProps & { cluster: number; brief?: boolean }) {
  const name = props.brief ? clusterName(props.names, props.cluster) : describedName(props, props.cluster);
  return (
    <span class="describe-name" title={name}>
      <ClusterMark {...props} />
      <span>{name}</span>
    </span>
  );
}
