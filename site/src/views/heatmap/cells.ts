// The heatmap's cells, as a bitmap of what is in view. Cells finer than a pixel are averaged.
import { quantize, range } from "d3";
import type { Heatmap } from "../../protocol";
import { packed } from "../colouring";
import { formatValue } from "../numbers";
import { BLANK, levelColour } from "../palette";
import { blankCanvas, type Sheet } from "../parts/frame";
import { type Key, MOST_ENTRIES, type Ramp } from "../parts/legend";
import { type Box, clippedLayer } from "../parts/marks";
import { boxPath, type Track } from "../parts/track";

/** Odd, so that a diverging scale has a shade for zero. After the last come a blank, and then levels. */
const SHADES = 127;
const LEVEL_SHADES = 255 - SHADES;
/** Beyond this many cells in view, only some of each pixel's rows and columns are read. */
const MOST_READ = 600_000;
/** Rows lie scattered in memory, so reaching one costs as much as reading this many cells. */
const CELLS_A_ROW = 12;
const MOST_RECTANGLES = 30_000;

/** The legend's keys to the numbers and to the categories. */
export function valueKeys({ values, unit, categorical, levels }: Heatmap, ramp: Ramp): Key[] {
  const [low, high] = Float32Array.from(ramp.domain);
  let [below, above, blank] = [false, false, false];
  const stride = Math.ceil(values.length / 2e6) | 1;
  for (let cell = 0; cell < values.length; cell += stride) {
    if (Number.isNaN(values[cell])) blank = true;
    else if (categorical[cell % categorical.length]) continue;
    else if (values[cell] < low) below = true;
    else if (values[cell] > high) above = true;
  }
  const numbers: Key = { title: unit, ramp: { ...ramp, clipped: [below, above] }, entries: [] };
  const entries = levels
    .slice(0, MOST_ENTRIES)
    .map((label, level) => ({ label, colour: levelColour(level) }));
  return [
    ...(categorical.includes(0) ? [numbers] : []),
    {
      entries: blank ? [...entries, { label: "blank", colour: BLANK }] : entries,
      more: levels.length - entries.length,
    },
  ];
}

/** "Income: 1.2". */
export function describeCell(
  { values, columns, categorical, levels }: Heatmap,
  point: number,
  column: number,
) {
  const value = values[point * columns.length + column];
  return `${columns[column]}: ${(categorical[column] ? levels[value] : null) ?? formatValue(value)}`;
}

/** The shade of each bin when the slots in view are gathered into `width` by `height` bins. */
function shadesOf(
  heatmap: Heatmap,
  ramp: Ramp,
  rows: Track,
  columns: Track,
  width: number,
  height: number,
): Uint8Array {
  const { values, categorical } = heatmap;
  const [low, high] = ramp.domain;
  const perUnit = (SHADES - 1) / (high - low || 1);
  const [rowCount, columnCount] = [rows.last - rows.first, columns.last - columns.first];
  const excess = (rowCount * Math.max(columnCount, CELLS_A_ROW)) / MOST_READ;
  const rowStride = Math.max(1, Math.min(Math.floor(rowCount / height), Math.round(excess)));
  const columnStride = Math.max(1, Math.min(Math.floor(columnCount / width), Math.round(excess / rowStride)));
  const shown = columns.items.subarray(columns.first, columns.last);
  const binOf = shown.map((_, index) => Math.floor((index * width) / columnCount));

  const shades = new Uint8Array(width * height);
  const [sums, counts] = [new Float64Array(width), new Int32Array(width)];
  // Levels have no mean, so a bin takes the first that falls in it.
  const levels = new Int32Array(width);
  for (let bin = 0; bin < height; bin++) {
    levels.fill(-1);
    sums.fill(0);
    counts.fill(0);
    const end = Math.floor(((bin + 1) * rowCount) / height);
    for (let row = Math.floor((bin * rowCount) / height); row < end; row += rowStride) {
      const offset = rows.items[rows.first + row] * heatmap.columns.length;
      for (let column = 0; column < columnCount; column += columnStride) {
        const value = values[offset + shown[column]];
        if (Number.isNaN(value)) continue;
        if (!categorical[shown[column]]) {
          sums[binOf[column]] += value;
          counts[binOf[column]]++;
        } else if (levels[binOf[column]] < 0) levels[binOf[column]] = value % LEVEL_SHADES;
      }
    }
    for (let across = 0; across < width; across++) {
      const shade = Math.max(0, Math.min(SHADES - 1, (sums[across] / counts[across] - low) * perUnit + 0.5));
      shades[bin * width + across] = counts[across] ? shade : SHADES + 1 + levels[across];
    }
  }
  return shades;
}

export function drawCells(
  sheet: Sheet,
  heatmap: Heatmap,
  ramp: Ramp,
  rows: Track,
  columns: Track,
  box: Box,
): void {
  const palette = [...quantize(ramp.colour, SHADES), BLANK, ...range(LEVEL_SHADES).map(levelColour)];
  const [rowCount, columnCount] = [rows.last - rows.first, columns.last - columns.first];
  const [left, top] = [columns.along(columns.first), rows.along(rows.first)];

  if (sheet.onPaper && rowCount * columnCount <= MOST_RECTANGLES && Math.min(rows.step, columns.step) >= 2) {
    const paths = palette.map(() => "");
    shadesOf(heatmap, ramp, rows, columns, columnCount, rowCount).forEach((shade, cell) => {
      const [x, y] = [
        left + (cell % columnCount) * columns.step,
        top + Math.floor(cell / columnCount) * rows.step,
      ];
      paths[shade] += boxPath({ left: x, top: y, width: columns.step, height: rows.step });
    });
    clippedLayer(sheet.svg, "cells", box)
      .attr("shape-rendering", "crispEdges")
      .selectAll("path")
      .data(palette.map((fill, shade) => ({ fill, path: paths[shade] })).filter(({ path }) => path))
      .join("path")
      .attr("fill", ({ fill }) => fill)
      .attr("d", ({ path }) => path);
    return;
  }

  const ratio = sheet.onPaper ? 2.5 : Math.min(2, devicePixelRatio);
  const context = sheet.canvas(box, ratio);
  const [width, height] = [
    Math.min(columnCount, context.canvas.width),
    Math.min(rowCount, context.canvas.height),
  ];
  const shades = shadesOf(heatmap, ramp, rows, columns, width, height);
  const image = new ImageData(width, height);
  const [pixels, colours] = [new Uint32Array(image.data.buffer), packed(palette)];
  for (let bin = 0; bin < shades.length; bin++) pixels[bin] = colours[shades[bin]];
  const bins = blankCanvas(document.createElement("canvas"), { left: 0, top: 0, width, height }, 1);
  bins.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.scale(context.canvas.width / box.width, context.canvas.height / box.height);
  context.drawImage(
    bins.canvas,
    left - box.left,
    top - box.top,
    columnCount * columns.step,
    rowCount * rows.step,
  );
}
