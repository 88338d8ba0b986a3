// The Gaussians of a mixture, each as the ellipse that holds most of it.
import { range } from "d3";
import type { Scatter } from "../../protocol";
import { colourOf } from "../clusters";
import { type Group, layer, rounded } from "../parts/marks";
import type { ResultProps } from "../view";
import { type Plane, pixelsPerUnit } from "./plane";

const NUMBERS = 5;

/** `tinted` is false while colour means something other than the cluster. */
export function drawEllipses(
  parent: Group,
  props: ResultProps & { scatter: Scatter },
  plane: Plane,
  tinted: boolean,
): void {
  const all = props.scatter.ellipses ?? new Float64Array();
  const [unit, unitUp] = pixelsPerUnit(plane);
  const stretch = `scale(1,${(unitUp / unit).toPrecision(4)})`;
  const ellipses = range(all.length / NUMBERS).map((cluster) => {
    const [x, y, major, minor, degrees] = all.subarray(NUMBERS * cluster);
    const transform = `translate(${rounded(plane.x(x))},${rounded(plane.y(y))}) ${stretch} rotate(${rounded(-degrees)})`;
    // One column leaves no minor axis, and SVG draws nothing for a radius of 0.
    return { cluster, transform, rx: Math.max(3, major * unit), ry: Math.max(3, minor * unit) };
  });
  layer(parent, "ellipses")
    .attr("fill-opacity", 0.08)
    .attr("stroke-width", 1.4)
    .selectAll("ellipse")
    .data(ellipses)
    .join("ellipse")
    .attr("transform", ({ transform }) => transform)
    .attr("vector-effect", "non-scaling-stroke")
    .attr("rx", ({ rx }) => rounded(rx))
    .attr("ry", ({ ry }) => rounded(ry))
    .attr("fill", ({ cluster }) => (tinted ? colourOf(props, cluster) : "none"))
    .attr("stroke", ({ cluster }) => (tinted ? colourOf(props, cluster) : "var(--edge)"));
}
