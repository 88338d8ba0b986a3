// One measure across the numbers of clusters that were tried.
import { line, max, min, scaleLinear } from "d3";
import type { Trial } from "../../protocol";
import { BOTTOM_AXIS_HEIGHT, drawAxis } from "../parts/axis";
import { chart } from "./chart";

export interface SweepProps {
  trials: Trial[];
  measure: "spread" | "silhouette" | "agreement" | "groups";
  title: string;
  present: number;
  suggested: number;
  onPick?(k: number): void;
}

const LEFT = 34;

export const mountSweep = chart<SweepProps>("sweep", ({ svg, width, height }, props, frame) => {
  const { trials, measure, title, present, suggested, onPick } = props;
  const points = trials.flatMap(({ k, [measure]: value }) => (value === null ? [] : [{ k, value }]));
  const box = { left: LEFT, top: 8, width: width - LEFT - 4, height: height - 8 - BOTTOM_AXIS_HEIGHT };
  const x = scaleLinear([1.5, (trials.at(-1)?.k ?? 2) + 0.5], [LEFT, LEFT + box.width]);
  const values = [0, ...points.map(({ value }) => value)];
  const least = { spread: 1, silhouette: 0.5, agreement: 1, groups: 3 }[measure];
  const domain = [min(values) ?? 0, max([least, ...values]) ?? least];
  const y = scaleLinear(domain, [box.top + box.height, box.top]).nice(4);
  const step = x(1) - x(0);

  svg
    .append("rect")
    .attr("x", x(suggested) - step / 2)
    .attr("width", step)
    .attr("height", box.top + box.height)
    .attr("fill", "var(--wash)");
  const whole = (ticks: number[]) => ticks.filter(Number.isInteger);
  drawAxis(svg, "left", y, box, {
    grid: true,
    ticks: measure === "groups" ? whole(y.ticks(4)) : y.ticks(4),
    format: String,
  });
  drawAxis(svg, "bottom", x, box, { title: "Clusters (k)", ticks: whole(x.ticks(10)), format: String });
  svg
    .append("path")
    .attr("d", line()(points.map(({ k, value }) => [x(k), y(value)])))
    .attr("fill", "none")
    .attr("stroke", "var(--accent)")
    .attr("stroke-width", 1.5);
  // A tap is the only way for a finger to read a value, so it changes nothing, and outlasts a redraw.
  let isTouch = false;
  for (const { k, value } of points) {
    svg
      .append("circle")
      .attr("cx", x(k))
      .attr("cy", y(value))
      .attr("r", k === present ? 5 : 2.5)
      .attr("fill", k === present ? "var(--paper)" : "var(--accent)")
      .attr("stroke", k === present ? "var(--ink)" : null)
      .attr("stroke-width", 2);
    const tip = { title: `k = ${k}`, lines: [`${title}: ${Number(value.toFixed(2))}`] };
    svg
      .append("rect")
      .attr("x", x(k) - step / 2)
      .attr("width", step)
      .attr("height", height)
      .attr("fill", "transparent")
      .attr("cursor", onPick ? "pointer" : null)
      .on("pointerenter", ({ pointerType }: PointerEvent) => {
        isTouch = pointerType === "touch";
        if (!isTouch) frame.tooltip.show(tip, x(k), y(value));
      })
      .on("pointerleave", () => isTouch || frame.tooltip.hide())
      .on("click", () => {
        if (isTouch) return frame.tooltip.show(tip, x(k), y(value));
        frame.tooltip.hide();
        onPick?.(k);
      });
  }
  frame.describe(
    `${title}: ${points.map(({ k, value }) => `${Number(value.toFixed(2))} at k = ${k}`).join(", ")}.`,
  );
});
