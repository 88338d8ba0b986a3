// For each feature, where each cluster's mean lies against the whole table's.
import { extent, max, range, scaleLinear } from "d3";
import type { Profiles } from "../../protocol";
import { drawAxis } from "../parts/axis";
import { showLegend } from "../parts/legend";
import { fitText, textWidth } from "../parts/marks";
import { type ClusterProps, chart, clusterEntry } from "./chart";

export interface ProfileProps extends ClusterProps {
  rows: Profiles["chart"];
}

const [ROW, FOOT, LEGEND] = [26, 42, 50];

export const profileHeight = (count: number) => LEGEND + count * ROW + FOOT;

const entriesOf = (props: ProfileProps) =>
  range(props.rows[0].effects.length).map((cluster) => clusterEntry(props, cluster));

export const mountProfile = chart<ProfileProps>(
  "profile",
  ({ svg, width, height }, props, frame) => {
    const { rows } = props;
    const entries = entriesOf(props);
    const labels = rows.map(({ name }) => fitText(name, width * 0.36));
    const left = Math.max(...labels.map((label) => textWidth(label))) + 16;
    const box = { left, top: 0, width: width - left - 12, height: height - FOOT };
    const reach = max([1, ...rows.flatMap(({ effects }) => Array.from(effects, Math.abs))]) ?? 1;
    const x = scaleLinear([-reach, reach], [left, left + box.width]).nice();
    const title = box.width < 330 ? "SDs from the overall mean" : "Standard deviations from the overall mean";
    drawAxis(svg, "bottom", x, box, { title, grid: true });
    svg
      .append("path")
      .attr("d", `M${x(0)},0V${box.height}`)
      .attr("stroke", "var(--edge)");

    rows.forEach(({ effects, texts }, index) => {
      const y = ((index + 0.5) * box.height) / rows.length;
      const [low = 0, high = 0] = extent(effects);
      svg
        .append("text")
        .attr("x", left - 14)
        .attr("y", y + 4)
        .attr("text-anchor", "end")
        .text(labels[index]);
      svg
        .append("path")
        .attr("d", `M${x(low)},${y}H${x(high)}`)
        .attr("stroke", "var(--rule)")
        .attr("stroke-width", 2);
      entries.forEach(({ label, colour, shape }, cluster) => {
        if (!Number.isFinite(effects[cluster])) return;
        // Marks that would hide each other take turns above and below the line.
        const near = range(effects.length).filter(
          (other) => Math.abs(x(effects[other]) - x(effects[cluster])) < 8,
        );
        const lift = near.length > 1 ? (near.indexOf(cluster) / (near.length - 1) - 0.5) * 10 : 0;
        const tip = { title: label, colour, lines: [texts[cluster]] };
        svg
          .append("path")
          .attr("d", shape ?? "")
          .attr("transform", `translate(${x(effects[cluster])},${y + lift}) scale(1.25)`)
          .attr("fill", colour)
          .attr("stroke", "var(--paper)")
          .attr("stroke-width", 0.6)
          .on("pointerenter", () => frame.tooltip.show(tip, x(effects[cluster]), y))
          .on("pointerleave", frame.tooltip.hide);
      });
    });
    frame.describe(
      `Each cluster's mean against the overall mean, for ${rows.map(({ name }) => name).join(", ")}.`,
    );
  },
  (props, frame) => showLegend(frame.head, [{ entries: entriesOf(props) }]),
);
