// Every row's silhouette, cluster by cluster and from best to worst.
import { area, curveStepAfter, min, scaleLinear, sum } from "d3";
import { clusterColour } from "../palette";
import { drawAxis, leftAxisWidth } from "../parts/axis";
import { fitText, textWidth } from "../parts/marks";
import { clusterName } from "../texts";
import { type ClusterProps, chart } from "./chart";

export interface SilhouetteProps extends ClusterProps {
  profile: Float64Array[];
  means: number[];
  mean: number;
}

const FOOT = 34;

export const mountSilhouette = chart<SilhouetteProps>("silhouette", (sheet, props, frame) => {
  const { svg, width, height } = sheet;
  const { profile, means, mean, clusters, names } = props;
  const lowest = min([0, ...profile.map((values) => values.at(-1) ?? 0)]) ?? 0;
  const y = scaleLinear([lowest, 1], [height - FOOT, 8]);
  const axis = { title: "Silhouette", grid: true };
  const left = leftAxisWidth(y, axis);
  const box = { left, top: 8, width: width - left - 10, height: height - FOOT - 8 };
  drawAxis(svg, "left", y, box, axis);

  const space = Math.min(8, box.width / 5 / profile.length);
  const step = (box.width - space * profile.length) / sum(profile, (values) => values.length);
  let start = left + space;
  profile.forEach((values, cluster) => {
    const room = step * values.length;
    const shape = area<number>((_, row) => start + row * step, y(0), y).curve(curveStepAfter);
    svg
      .append("path")
      .attr("d", shape([...values, 0]))
      .attr("fill", clusterColour(clusters.colours[cluster]));
    const name = clusterName(names, cluster);
    const label = room > 60 ? fitText(name, room) : String(cluster + 1);
    [label, means[cluster].toFixed(2)].forEach((text, line) => {
      if (textWidth(text) > room + space) return;
      svg
        .append("text")
        .attr("x", start + room / 2)
        .attr("y", height - 18 + 14 * line)
        .attr("text-anchor", "middle")
        .attr("fill", line ? "var(--muted)" : null)
        .text(text);
    });
    start += room + space;
  });
  svg
    .append("path")
    .attr("d", `M${left},${y(mean)}H${left + box.width}`)
    .attr("stroke", "var(--ink)")
    .attr("stroke-dasharray", "4 3");
  const each = means.map((value, cluster) => `${clusterName(names, cluster)} ${value.toFixed(2)}`);
  frame.describe(`Mean silhouette ${mean.toFixed(2)}: ${each.join(", ")}.`);
});
