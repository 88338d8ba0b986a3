// Where the points of a scatter fall on a sheet.
import { scaleLinear } from "d3";
import type { Scatter } from "../../protocol";
import type { Sheet } from "../frame/picture";
import type { Pointer } from "../frame/pointing";
import { BOTTOM_AXIS_HEIGHT, leftAxisWidth } from "../parts/Axis";
import type { Box, Direction, Span } from "../parts/geometry";
import type { Scale } from "../parts/units";

export interface Plane {
  box: Box;
  /** From the clustered space to pixels. */
  x: Scale;
  y: Scale;
}

/** A rectangle of the clustered space. */
export type Bounds = Record<Direction, Span>;

/** The room for the line under a map, which has no axes. */
const CAPTION = 22;
const TOP = 6;

/** How much longer a unit may be on one axis than on the other. A map's groups should still look round. */
const MOST_STRETCH = { equal: 1, none: 1.5, fitted: Infinity };

/** The box left by the axes. It does not depend on the zoom, so that the plot holds still. */
function plotBox({ axes: [, up], scales }: Scatter, bounds: Bounds, { width, height }: Sheet): Box {
  const axis = leftAxisWidth(scaleLinear(bounds.y, [height, 0]), { units: up, title: up.title });
  const [left, right, foot] = scales === "none" ? [1, 1, CAPTION] : [axis + 8, 10, BOTTOM_AXIS_HEIGHT];
  return {
    x: left,
    y: TOP,
    width: Math.max(1, width - left - right),
    height: Math.max(1, height - TOP - foot),
  };
}

/** Centres `bounds` in the plot, `margin` pixels clear of its edges, and then applies the sheet's zoom. */
export function planeOf(scatter: Scatter, bounds: Bounds, margin: number, sheet: Sheet): Plane {
  const box = plotBox(scatter, bounds, sheet);
  const size = ([low, high]: Span) => high - low;
  const perPixel = (span: Span, pixels: number) => size(span) / Math.max(1, pixels - 2 * margin);
  const units = [perPixel(bounds.x, box.width), perPixel(bounds.y, box.height)];
  const common = Math.max(...units) || 2 / box.height;
  const least = common / MOST_STRETCH[scatter.scales];
  const [unitX, unitY] = units.map((unit) => Math.max(unit, least) || common);
  const [middleX, middleY] = [bounds.x, bounds.y].map(([low, high]) => (low + high) / 2);
  const across = sheet.spans.x.map((fraction) => middleX + (fraction - 0.5) * box.width * unitX);
  const down = sheet.spans.y.map((fraction) => middleY - (fraction - 0.5) * box.height * unitY);
  return {
    box,
    x: scaleLinear(across, [box.x, box.x + box.width]),
    y: scaleLinear(down, [box.y, box.y + box.height]),
  };
}

/** Across and up. */
export function pixelsPerUnit({ x, y }: Plane): [number, number] {
  return [x(1) - x(0), y(0) - y(1)];
}

/** The points inside the box. */
export function visiblePoints({ x, y }: Scatter, plane: Plane): Int32Array {
  const buffer = new Int32Array(x.length);
  const [left, right] = plane.x.domain();
  const [top, bottom] = plane.y.domain();
  let count = 0;
  for (let point = 0; point < x.length; point++) {
    if (x[point] >= left && x[point] <= right && y[point] >= bottom && y[point] <= top)
      buffer[count++] = point;
  }
  return buffer.subarray(0, count);
}

/** Which of `points` is nearest to the pointer and within its reach; -1 if none is. */
export function nearestPoint({ x, y }: Scatter, plane: Plane, points: Int32Array, pointer: Pointer): number {
  const [atX, atY] = [plane.x.invert(pointer.x), plane.y.invert(pointer.y)];
  const [perX, perY] = pixelsPerUnit(plane);
  let least = (pointer.reach + 2) ** 2;
  let nearest = -1;
  for (let index = 0; index < points.length; index++) {
    const [dx, dy] = [(x[points[index]] - atX) * perX, (y[points[index]] - atY) * perY];
    if (dx * dx + dy * dy <= least) [least, nearest] = [dx * dx + dy * dy, points[index]];
  }
  return nearest;
}
