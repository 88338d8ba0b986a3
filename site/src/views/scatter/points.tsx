// The points of a scatter: a shape each while they are few, and pixels when they are many.
import type { Scatter } from "../../protocol";
import { type Colouring, packed } from "../colouring";
import type { Bitmap } from "../frame/picture";
import { paletteIndex, symbolPath } from "../palette";
import { at, clamp, rounded } from "../parts/geometry";
import { nextTask } from "../parts/hooks";
import type { ResultProps } from "../view";
import type { Plane } from "./plane";

export interface Points extends ResultProps {
  scatter: Scatter;
  colouring: Colouring;
  /** One flag a point that is ringed for lying in another cluster's cell. */
  misplaced: Uint8Array;
  plane: Plane;
  /** Those inside the plane's box. */
  visible: Int32Array;
}

const MOST_SHAPES = { onScreen: 1500, onPaper: 10_000 };
const MOST_RINGED = 30;
const POINTS_A_STEP = 125_000;

const placeOf = ({ plane, scatter }: Points, point: number) =>
  at(plane.x(scatter.x[point]), plane.y(scatter.y[point]));

export function Shapes(points: Points) {
  const { analysis, colouring, selection, doubtful, misplaced, plane } = points;
  const shown = Array.from(points.visible);
  if (selection) shown.sort((a, b) => selection[a] - selection[b]);
  const area = clamp((plane.box.width * plane.box.height) / 30 / shown.length + 8, 9, 56);
  const shapes: Record<number, string> = {};
  const placed = (point: number) => ({
    transform: placeOf(points, point),
    opacity: selection && !selection[point] ? 0.18 : undefined,
  });
  function shape(point: number) {
    const index = paletteIndex(analysis.clusters, analysis.labels[point]);
    const colour = colouring.palette[colouring.codes[point]];
    const look = doubtful?.[point]
      ? { fill: "var(--paper)", stroke: colour, "stroke-width": 1.4 }
      : { fill: colour };
    shapes[index] ??= symbolPath(index, area);
    return <path data-row={analysis.rows[point]} d={shapes[index]} {...placed(point)} {...look} />;
  }
  const ring = (point: number) => <circle {...placed(point)} r={rounded(Math.sqrt(area) * 0.8 + 1.5)} />;
  return (
    <>
      <g class="points" fill-opacity={0.88} stroke="var(--paper)" stroke-width={0.5}>
        {shown.map(shape)}
      </g>
      <g
        class="misplaced"
        fill="none"
        stroke="var(--ink)"
        stroke-opacity={0.75}
        stroke-width={shown.length > 500 ? 0.6 : 1}
      >
        {shown.filter((point) => misplaced[point]).map(ring)}
      </g>
    </>
  );
}

/** A few selected points would be lost among many others, so they are ringed as well. */
export function Selected(points: Points) {
  const { selection, visible } = points;
  const most = Math.min(MOST_RINGED, visible.length / 20 + 1);
  const selected: number[] = [];
  for (let index = 0; selection && index < visible.length && selected.length <= most; index++) {
    if (selection[visible[index]]) selected.push(visible[index]);
  }
  return (
    <g class="selected" fill="none" stroke="var(--accent)" stroke-width={2}>
      {selected.length <= most &&
        selected.map((point) => <circle transform={placeOf(points, point)} r={9} />)}
    </g>
  );
}

/** None if the points are few enough for `Shapes`. */
export function bitmapOf(points: Points, onPaper: boolean): Bitmap | undefined {
  const count = points.visible.length;
  if (count <= (onPaper ? MOST_SHAPES.onPaper : MOST_SHAPES.onScreen)) return;
  const ratio = count > 200_000 ? 1 + Number(onPaper) / 2 : onPaper ? 2.5 : Math.min(2, devicePixelRatio);
  return {
    box: points.plane.box,
    ratio,
    paint: (context, signal) => paintPixels(points, context, ratio, signal),
  };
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
async function paintPixels(
  points: Points,
  context: CanvasRenderingContext2D,
  ratio: number,
  stop?: AbortSignal,
) {
  const { scatter, colouring, selection, doubtful, misplaced, plane, visible } = points;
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
  for (let step = 0; step < steps && !stop?.aborted; step++) {
    // Selected points go on top, in a pass of their own.
    if (selection) paint(step, 0);
    paint(step, 1);
    context.putImageData(image, -pad, -pad);
    await nextTask();
  }
}
