import { groups } from "d3";
import { type DescribedLine, type Description, type Histograms, SHADE_COLOURS } from "../../protocol";
import { rounded } from "../parts/geometry";
import { clusterName } from "../texts";
import type { ResultProps } from "../view";

export interface DescribeProps extends Pick<ResultProps, "analysis" | "names"> {
  description: Description;
}

export function describedName({ names, description }: DescribeProps, cluster: number): string {
  const suggested = description.clusters.map((each) => each.suggested_name);
  return clusterName(names, cluster, suggested);
}

/** Unusual rows are -1. */
export const rulesByCluster = ({ description }: DescribeProps) =>
  groups(description.rules.rules, ({ cluster }) => (cluster ?? 0) - 1);

export const shadeColour = (shade: number) => SHADE_COLOURS[shade > 0 ? 1 : 0];

/** The same for a style sheet, which softens it on a dark page. */
export const shadeStyle = (shade: number) =>
  `color-mix(in srgb, ${shadeColour(shade)} calc(${Math.abs(shade).toFixed(2)} * var(--full-shade, 100%)), transparent)`;

export const lineTitle = ({ column, level }: DescribedLine) =>
  level === null ? column : `${column}: ${level}`;

/** The lines under their headings. The features come first. */
export const sectionsOf = (lines: DescribedLine[]) =>
  groups(lines, (line) => (line.is_feature ? "Clustered on" : "Not clustered on"));

/** Path data for the histogram at `place` among `count`, in a box of this size. */
export function histogramPath(bars: Histograms, place: number, count: number, width: number, height: number) {
  const { heights } = bars;
  const bins = heights.length / count;
  const step = width / bins;
  const bar = rounded(step > 3 ? step - 1 : step);
  const paths = Array.from(heights.subarray(place * bins, (place + 1) * bins), (share, bin) => {
    const tall = rounded(Math.max(0.6, share * height));
    return share ? `M${rounded(bin * step)},${height}v${-tall}h${bar}v${tall}Z` : "";
  });
  return `${paths.join("")}M0,${height}h${width}v0.3H0Z`;
}
