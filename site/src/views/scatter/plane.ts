// Where the points of a scatter fall on a sheet: one factor for both axes, whatever the zoom.
import { type ScaleLinear, scaleLinear } from "d3";
import type { Axis, Scatter } from "../../protocol";
import { BOTTOM_AXIS_HEIGHT, leftAxisWidth } from "../parts/axis";
import type { Box } from "../parts/marks";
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

/** The same pixels, labelled in the table's units. */
export function inTableUnits(scale: ScaleLinear<number, number>, { offset, factor }: Axis) {
  return scale.copy().domain(scale.domain().map((coordinate) => offset + factor * coordinate));
}

/** The box left by the axes. It does not depend on the zoom, so that the plot holds still. */
export function plotBox(width: number, height: number, bounds: Region, yAxis: Axis): Box {
  const ticks = inTableUnits(scaleLinear(bounds.y, [height, 0]), yAxis);
  const left = leftAxisWidth(ticks, { title: yAxis.title }) + 8;
  return {
    left,
    top: 6,
    width: Math.max(1, width - left - 10),
    height: Math.max(1, height - 6 - BOTTOM_AXIS_HEIGHT),
  };
}

/** Centres `region` in `box`, `margin` pixels clear of its edges, then shows the part that `zoom` picks. */
export function planeOf(
  box: Box,
  region: Region,
  margin: number,
  zoom: Region = { x: [0, 1], y: [0, 1] },
): Plane {
  const size = ([low, high]: Span) => high - low;
  const unit =
    Math.max(
      size(region.x) / Math.max(1, box.width - 2 * margin),
      size(region.y) / Math.max(1, box.height - 2 * margin),
    ) || 2 / box.height;
  const [middleX, middleY] = [region.x, region.y].map(([low, high]) => (low + high) / 2);
  return {
    box,
    x: scaleLinear(
      zoom.x.map((fraction) => middleX + (fraction - 0.5) * box.width * unit),
      [box.left, box.left + box.width],
    ),
    y: scaleLinear(
      zoom.y.map((fraction) => middleY - (fraction - 0.5) * box.height * unit),
      [box.top, box.top + box.height],
    ),
  };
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
  let least = (plane.x.invert(at[0] + reach) - atX) ** 2;
  let nearest = -1;
  for (let index = 0; index < points.length; index++) {
    const [dx, dy] = [x[points[index]] - atX, y[points[index]] - atY];
    if (dx * dx + dy * dy <= least) [least, nearest] = [dx * dx + dy * dy, points[index]];
  }
  return nearest;
}
