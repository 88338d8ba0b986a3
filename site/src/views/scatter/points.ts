// The points of a scatter: a shape each while they are few, and pixels when they are many.
import type { Scatter } from "../../protocol";
import { type Colouring, packed } from "../colouring";
import { paletteIndex, symbolPath } from "../palette";
import type { Sheet } from "../parts/frame";
import { type Group, layer, rounded } from "../parts/marks";
import type { ResultProps } from "../view";
import type { Plane } from "./plane";

export interface Points extends ResultProps {
  scatter: Scatter;
  colouring: Colouring;
  misplaced: Uint8Array;
}

const MOST_SHAPES = { onScreen: 1500, onPaper: 10_000 };
const POINTS_A_STEP = 125_000;

function drawnAsShapes(count: number, onPaper: boolean): boolean {
  return count <= (onPaper ? MOST_SHAPES.onPaper : MOST_SHAPES.onScreen);
}

export function drawPoints(sheet: Sheet, parent: Group, points: Points, plane: Plane, visible: Int32Array) {
  const asShapes = drawnAsShapes(visible.length, sheet.onPaper);
  if (!asShapes) {
    const many = visible.length > 200_000;
    const ratio = many ? 1 + Number(sheet.onPaper) / 2 : sheet.onPaper ? 2.5 : Math.min(2, devicePixelRatio);
    sheet.inSteps(paintPixels(sheet.canvas(plane.box, ratio), ratio, points, plane, visible));
  }
  drawShapes(parent, points, plane, asShapes ? Array.from(visible) : []);

  // A few selected points would be lost among many others, so they are ringed as well.
  const { selection, scatter } = points;
  const FEW = 30;
  const selected: number[] = [];
  for (let index = 0; selection && index < visible.length && selected.length <= FEW; index++) {
    if (selection[visible[index]]) selected.push(visible[index]);
  }
  layer(parent, "selected")
    .attr("fill", "none")
    .attr("stroke", "var(--accent)")
    .attr("stroke-width", 2)
    .selectAll("circle")
    .data(selected.length <= Math.min(FEW, visible.length / 20 + 1) ? selected : [])
    .join("circle")
    .attr("cx", (point) => rounded(plane.x(scatter.x[point])))
    .attr("cy", (point) => rounded(plane.y(scatter.y[point])))
    .attr("r", 9);
}

function drawShapes(parent: Group, points: Points, plane: Plane, shown: number[]): void {
  const { analysis, scatter, colouring, selection, doubtful, misplaced } = points;
  const area = Math.max(9, Math.min(56, (plane.box.width * plane.box.height) / 30 / shown.length + 8));
  const shapes = new Map<number, string>();
  function shape(point: number): string {
    const colour = paletteIndex(analysis.clusters, analysis.labels[point]);
    if (!shapes.has(colour)) shapes.set(colour, symbolPath(colour, area));
    return shapes.get(colour) as string;
  }
  const colour = (point: number) => colouring.palette[colouring.codes[point]];
  const position = (point: number) =>
    `translate(${rounded(plane.x(scatter.x[point]))},${rounded(plane.y(scatter.y[point]))})`;
  const faded = (point: number) => (selection && !selection[point] ? 0.18 : null);
  if (selection) shown.sort((a, b) => selection[a] - selection[b]);

  layer(parent, "points")
    .attr("fill-opacity", 0.88)
    .attr("stroke", "var(--paper)")
    .attr("stroke-width", 0.5)
    .selectAll("path")
    .data(shown)
    .join("path")
    .attr("data-row", (point) => analysis.rows[point])
    .attr("d", shape)
    .attr("transform", position)
    .attr("opacity", faded)
    .attr("fill", (point) => (doubtful?.[point] ? "var(--paper)" : colour(point)))
    .attr("stroke", (point) => (doubtful?.[point] ? colour(point) : null))
    .attr("stroke-width", (point) => (doubtful?.[point] ? 1.4 : null));
  layer(parent, "misplaced")
    .attr("fill", "none")
    .attr("stroke", "var(--ink)")
    .attr("stroke-opacity", 0.75)
    .attr("stroke-width", shown.length > 500 ? 0.6 : 1)
    .selectAll("circle")
    .data(shown.filter((point) => misplaced[point]))
    .join("circle")
    .attr("transform", position)
    .attr("opacity", faded)
    .attr("r", rounded(Math.sqrt(area) * 0.8 + 1.5));
}

/** The offsets, in a bitmap `stride` wide, of the pixels between two distances from a centre. */
function stamp(inner: number, outer: number, stride: number): Int32Array {
  const offsets: number[] = [];
  const reach = Math.floor(outer);
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      if (Math.hypot(dx, dy) >= inner && Math.hypot(dx, dy) <= outer) offsets.push(dy * stride + dx);
    }
  }
  return Int32Array.from(offsets);
}

/** Paints straight into a bitmap: the canvas's own calls would take seconds for a million points. */
function* paintPixels(
  context: CanvasRenderingContext2D,
  ratio: number,
  points: Points,
  plane: Plane,
  visible: Int32Array,
) {
  const { scatter, colouring, selection, doubtful, misplaced } = points;
  const count = visible.length;
  const { width, height } = context.canvas;

  // Dots shrink and thin out as they crowd, which shows density and also bounds the work.
  const radius = Math.min(2.4 * ratio, Math.sqrt((width * height) / count / 5));
  const pad = Math.ceil(radius + 2 * ratio) + 1;
  const stride = width + 2 * pad;
  const image = new ImageData(stride, height + 2 * pad);
  const pixels = new Uint32Array(image.data.buffer);
  const dot = stamp(0, radius, stride);
  const hollowDot = radius < 1.5 ? dot : stamp(radius - 0.9 * ratio, radius, stride);
  const ring = stamp(radius + 0.6 * ratio, radius + 1.4 * ratio, stride);
  const palette = packed(colouring.palette);
  const [grey] = packed(["#808080"]);
  const strength = count > 200_000 ? 110 : count > 20_000 ? 150 : 205;

  const [left, right] = plane.x.domain();
  const [top, bottom] = plane.y.domain();
  const [perX, perY] = [width / (right - left), height / (top - bottom)];
  const { x, y } = scatter;
  const { codes } = colouring;

  function blend(centre: number, offsets: Int32Array, colour: number, alpha: number, most: number) {
    for (let index = 0; index < offsets.length; index++) {
      const old = pixels[centre + offsets[index]];
      const covered = old >>> 24;
      if (covered > most) continue;
      const mixed = covered > 70 ? ((old & 0xfefefe) + (colour & 0xfefefe)) >>> 1 : colour & 0xffffff;
      pixels[centre + offsets[index]] = ((covered + (((most - covered) * alpha) >> 8)) << 24) | mixed;
    }
  }
  // Each step takes points from the whole table, so that the first already shows the picture.
  const steps = Math.ceil(count / POINTS_A_STEP);
  function paint(first: number, onTop: number) {
    const most = onTop ? 255 : 45;
    for (let index = first; index < count; index += steps) {
      const point = visible[index];
      if (selection && selection[point] !== onTop) continue;
      const centre =
        ((((top - y[point]) * perY) | 0) + pad) * stride + (((x[point] - left) * perX) | 0) + pad;
      blend(centre, doubtful?.[point] ? hollowDot : dot, palette[codes[point]], strength, most);
      if (radius >= 1.5 && misplaced[point]) blend(centre, ring, grey, 170, most);
    }
  }
  for (let step = 0; step < steps; step++) {
    if (step) yield;
    // Selected points go on top, in a pass of their own.
    if (selection) paint(step, 0);
    paint(step, 1);
    context.putImageData(image, -pad, -pad);
  }
}
