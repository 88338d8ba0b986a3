import type { Analysis } from "../../protocol";
import { clusterColour, paletteIndex, symbolPath } from "../palette";

/** A cluster's colour and shape, as in the figures. Noise is -1. */
export function ClusterMark({ analysis, cluster }: { analysis: Analysis; cluster: number }) {
  const index = paletteIndex(analysis.clusters, cluster);
  return (
    <svg class="describe-mark" viewBox="-8 -8 16 16" aria-hidden="true">
      <path d={symbolPath(index, 85)} fill={clusterColour(index)} />
    </svg>
  );
}
