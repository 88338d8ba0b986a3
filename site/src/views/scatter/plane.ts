// Where the points of a scatter fall on a sheet.
import { type ScaleLinear, scaleLinear } from "d3";
import type { Scatter } from "../../protocol";
import { BOTTOM_AXIS_HEIGHT, leftAxisWidth } from "../parts/axis";
import type { Box } from "../parts/marks";
import { ticksIn } from "../parts/units";
import type { Span } from "../parts/viewport";

export interface Plane {
  box: Box;
  /** From the clustered space to pixels. */
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
}

/** A rectangle of the clustered space. */
export interface Region {
  x: Span;
  y: Span;
}

/** The room for the line under a map, which has no axes. */
const CAPTION = 22;

/** How much longer a unit may be on one axis than on the other. A map's groups should still look round. */
const MOST_STRETCH = { equal: 1, none: 1.5, fitted: Infinity };

export function boundsOf(scatter: Scatter): Region {
  function extent(values: Float64Array): Span {
    let [low, high] = [values[0], values[0]];
    for (let point = 1; point < values.length; point++) {
      if (values[point] < low) low = values[point];
      else if (values[point] > high) high = values[point];
    }
    return [low, high];
  }
  return { x: extent(scatter.x), y: extent(scatter.y) };
}

/** The box left by the axes. It does not depend on the zoom, so that the plot holds still. */
export function plotBox(width: number, height: number, bounds: Region, { axes, scales }: Scatter): Box {
  if (scales === "none")
    return { left: 1, top: 6, width: width - 2, height: Math.max(1, height - 6 - CAPTION) };
  const { scale, ...ticks } = ticksIn(scaleLinear(bounds.y, [height, 0]), axes[1]);
  const left = leftAxisWidth(scale, { ...ticks, title: axes[1].title }) + 8;
  return {
    left,
    top: 6,
    width: Math.max(1, width - left - 10),
    height: Math.max(1, height - 6 - BOTTOM_AXIS_HEIGHT),
  };
}

/** Centres `region` in `box`, `margin` pixels clear of its edges, then shows the part that `zoom` picks. */
export function planeOf(
  { scales }: Scatter,
  box: Box,
  region: Region,
  margin: number,
  zoom: Region = { x: [0, 1], y: [0, 1] },
): Plane {
  const size = ([low, high]: Span) => high - low;
  const perPixel = (span: Span, pixels: number) => size(span) / Math.max(1, pixels - 2 * margin);
  const units = [perPixel(region.x, box.width), perPixel(region.y, box.height)];
  const common = Math.max(...units) || 2 / box.height;
  const least = common / MOST_STRETCH[scales];
  const [unitX, unitY] = units.map((unit) => Math.max(unit, least) || common);
  const [middleX, middleY] = [region.x, region.y].map(([low, high]) => (low + high) / 2);
  return {
    box,
    x: scaleLinear(
      zoom.x.map((fraction) => middleX + (fraction - 0.5) * box.width * unitX),
      [box.left, box.left + box.width],
    ),
    y: scaleLinear(
      zoom.y.map((fraction) => middleY - (fraction - 0.5) * box.height * unitY),
      [box.top, box.top + box.height],
    ),
  };
}

/** Across and up. */
export function pixelsPerUnit({ x, y }: Plane): [number, number] {
  return [x(1) - x(0), y(0) - y(1)];
}

/** The points inside the box, written into `buffer`. */
export function visiblePoints({ x, y }: Scatter, plane: Plane, buffer: Int32Array): Int32Array {
  const [left, right] = plane.x.domain();
  const [top, bottom] = plane.y.domain();
  let count = 0;
  for (let point = 0; point < x.length; point++) {
    if (x[point] >= left && x[point] <= right && y[point] >= bottom && y[point] <= top)
      buffer[count++] = point;
  }
  return buffer.subarray(0, count);
}

/** Which of `points` is nearest to a pixel and within `reach` of it; -1 if none is. */
export function nearestPoint(
  { x, y }: Scatter,
  plane: Plane,
  points: Int32Array,
  at: number[],
  reach: number,
) {
  const [atX, atY] = [plane.x.invert(at[0]), plane.y.invert(at[1])];
  const [perX, perY] = pixelsPerUnit(plane);
  let least = reach ** 2;
  let nearest = -1;
  for (let index = 0; index < points.length; index++) {
    const [dx, dy] = [(x[points[index]] - atX) * perX, (y[points[index]] - atY) * perY];
    if (dx * dx + dy * dy <= least) [least, nearest] = [dx * dx + dy * dy, points[index]];
  }
  return nearest;
}
