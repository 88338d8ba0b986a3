import { type DescribedLine, type Description, type Histograms, SHADE_COLOURS } from "../../protocol";
import { rounded } from "../parts/marks";
import type { ResultProps } from "../view";

export interface DescribeProps extends ResultProps {
  description: Description;
  onStatistic?(statistic: string): void;
}

export const shadeColour = (shade: number) => SHADE_COLOURS[shade > 0 ? 1 : 0];

/** The same for a style sheet, which softens it on a dark page. */
export const shadeStyle = (shade: number) =>
  `color-mix(in srgb, ${shadeColour(shade)} calc(${Math.abs(shade).toFixed(2)} * var(--full-shade, 100%)), transparent)`;

export const lineTitle = ({ column, level }: DescribedLine) =>
  level === null ? column : `${column}: ${level}`;

/** The lines under their headings, without a heading that has none. */
export function sectionsOf(lines: DescribedLine[]): [string, DescribedLine[]][] {
  const sections: [string, DescribedLine[]][] = [
    ["Clustered on", lines.filter((line) => line.is_feature)],
    ["Not clustered on", lines.filter((line) => !line.is_feature)],
  ];
  return sections.filter(([, some]) => some.length);
}

/** Path data for the histogram at `place` among `count`, in a box of this size. */
export function histogramPath(
  { heights }: Histograms,
  place: number,
  count: number,
  width: number,
  height: number,
) {
  const bins = heights.length / count;
  const step = width / bins;
  const bar = rounded(step > 3 ? step - 1 : step);
  const bars = Array.from(heights.subarray(place * bins, (place + 1) * bins), (share, bin) => {
    const tall = rounded(Math.max(0.6, share * height));
    return share ? `M${rounded(bin * step)},${height}v${-tall}h${bar}v${tall}Z` : "";
  });
  return `${bars.join("")}M0,${height}h${width}v0.3H0Z`;
}
