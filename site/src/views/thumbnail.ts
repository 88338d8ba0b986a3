// A clustering of some of the points, as a picture too small for axes or a legend.
import { extent, group, select } from "d3";
import type { Scatter } from "../protocol";
import { clusterColour } from "./palette";
import type { View } from "./view";

export interface ThumbnailProps {
  /** Without it, the picture keeps its place but is blank. */
  scatter?: Scatter;
  points: Int32Array;
  /** One for each of `points`. */
  labels: Int32Array;
}

const [WIDTH, HEIGHT, MARGIN] = [100, 80, 4];

export function mountThumbnail(root: HTMLElement): View<ThumbnailProps> {
  const svg = select(root)
    .append("svg")
    .attr("viewBox", `${-WIDTH / 2} ${-HEIGHT / 2} ${WIDTH} ${HEIGHT}`)
    .attr("stroke-linecap", "round")
    .attr("aria-hidden", true);
  return {
    update({ scatter, points, labels }) {
      const dots = scatter ? dotsOf(scatter, points) : [];
      svg
        .attr("stroke-width", dots.length > 200 ? 2.4 : 3.6)
        .selectAll("path")
        .data(group(dots, (_, index) => labels[index]))
        .join("path")
        .attr("stroke", ([label]) => clusterColour(label))
        .attr("d", ([, own]) => own.join(""));
    },
    destroy: () => void svg.remove(),
  };
}

/** Path data for each point. */
function dotsOf({ x, y, scales }: Scatter, points: Int32Array): string[] {
  const [across, up] = [fitted(x, points, WIDTH), fitted(y, points, HEIGHT)];
  if (scales !== "fitted") across.unit = up.unit = Math.min(across.unit, up.unit);
  const at = (value: number, { middle, unit }: typeof up) => ((value - middle) * unit || 0).toFixed(1);
  return Array.from(points, (point) => `M${at(x[point], across)},${-at(y[point], up)}h0`);
}

function fitted(values: Float64Array, points: Int32Array, length: number) {
  const [low = 0, high = 0] = extent(points, (point) => values[point]);
  return { middle: (low + high) / 2, unit: (length - 2 * MARGIN) / (high - low) };
}
