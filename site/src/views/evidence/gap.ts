// The rows on the way from one cluster to another. A gap is a valley between the two.
import { max, range, scaleLinear } from "d3";
import type { Gap } from "../../protocol";
import { clusterColour } from "../palette";
import { fitText } from "../parts/marks";
import { clusterName } from "../texts";
import { type ClusterProps, chart } from "./chart";

export interface GapProps extends ClusterProps {
  gap: Gap;
  counts: Int32Array;
}

const FOOT = 22;

export const mountGap = chart<GapProps>("gap", ({ svg, width, height }, props, frame) => {
  const { gap, counts, clusters, names } = props;
  const bins = counts.length / 2;
  const ends = [gap.first, gap.second];
  const colours = ends.map((end) => clusterColour(clusters.colours[end]));
  const totals = range(bins).map((bin) => counts[bin] + counts[bins + bin]);
  const x = scaleLinear([0, bins], [0, width]);
  const y = scaleLinear([0, max(totals) || 1], [height - FOOT, 2]);

  for (const bin of range(bins)) {
    let below = 0;
    colours.forEach((colour, whose) => {
      const count = counts[whose * bins + bin];
      if (!count) return;
      svg
        .append("rect")
        .attr("x", x(bin) + 0.5)
        .attr("width", Math.max(0, x(1) - 1))
        .attr("y", y(below + count))
        .attr("height", y(0) - y(count))
        .attr("fill", colour);
      below += count;
    });
  }
  const centres = [width / 4, (3 * width) / 4];
  svg
    .append("path")
    .attr("d", `M0,${y(0) + 0.5}H${width}${centres.map((centre) => `M${centre},${y(0)}v6`).join("")}`)
    .attr("stroke", "var(--edge)");
  svg
    .selectAll("text")
    .data(ends)
    .join("text")
    .attr("x", (_, end) => centres[end])
    .attr("y", height - 4)
    .attr("text-anchor", "middle")
    .text((end) => fitText(clusterName(names, end), width / 2 - 8));
  const [from, to] = ends.map((end) => clusterName(names, end));
  frame.describe(`Rows at each step from ${from} to ${to}: ${totals.join(", ")}.`);
});
