// Each cluster's stability, against Hennig's thresholds.
import { scaleLinear } from "d3";
import { STABILITY } from "../../protocol";
import { clusterColour } from "../palette";
import { drawAxis } from "../parts/axis";
import { fitText, textWidth } from "../parts/marks";
import { clusterName } from "../texts";
import { type ClusterProps, chart } from "./chart";

export interface StabilityProps extends ClusterProps {
  stability: (number | null)[];
}

const [HEAD, ROW, FOOT] = [34, 28, 42];
const { trusted, stable, highlyStable } = STABILITY;
const ZONES = [
  { from: 0, to: trusted, words: ["not to be", "trusted"] },
  { from: trusted, to: stable, words: ["partly", "stable"] },
  { from: stable, to: highlyStable, words: ["", "stable"] },
  { from: highlyStable, to: 1, words: ["highly", "stable"] },
];

export const stabilityHeight = (count: number) => HEAD + count * ROW + FOOT;

export const mountStability = chart<StabilityProps>("stability", ({ svg, width, height }, props, frame) => {
  const { stability, clusters, names } = props;
  const labels = stability.map((_, index) => fitText(clusterName(names, index), width / 4));
  const left = Math.max(...labels.map((label) => textWidth(label))) + 10;
  const box = { left, top: HEAD, width: width - left - 34, height: height - HEAD - FOOT };
  const x = scaleLinear([0, 1], [left, left + box.width]);

  ZONES.forEach(({ from, to, words }, index) => {
    svg
      .append("rect")
      .attr("x", x(from))
      .attr("width", x(to) - x(from) - 1)
      .attr("height", HEAD + box.height)
      .attr("fill-opacity", 0.02 + 0.025 * index);
    words.forEach((word, line) => {
      svg
        .append("text")
        .attr("x", x((from + to) / 2))
        .attr("y", 13 + 12 * line)
        .attr("text-anchor", "middle")
        .attr("font-size", box.width < 350 ? 8.5 : null)
        .attr("fill", "var(--muted)")
        .text(word);
    });
  });
  drawAxis(svg, "bottom", x, box, {
    title: "Mean overlap (Jaccard)",
    ticks: box.width < 350 ? [0, trusted, highlyStable, 1] : [0, trusted, stable, highlyStable, 1],
    format: String,
  });

  stability.forEach((value, index) => {
    const row = svg.append("g").attr("transform", `translate(0,${HEAD + (index + 0.5) * ROW})`);
    const write = (text: string, at: number) =>
      row.append("text").attr("x", at).attr("y", 4).attr("text-anchor", "end").text(text);
    write(labels[index], left - 8);
    write(value?.toFixed(2) ?? "…", width).attr("font-weight", 600);
    row
      .append("rect")
      .attr("x", left)
      .attr("y", -6)
      .attr("width", x(value ?? 0) - left)
      .attr("height", 12)
      .attr("fill", clusterColour(clusters.colours[index]));
  });
  const values = stability.map((value, index) => `${labels[index]} ${value?.toFixed(2) ?? "not known"}`);
  frame.describe(`Stability from 0 to 1: ${values.join(", ")}.`);
});
