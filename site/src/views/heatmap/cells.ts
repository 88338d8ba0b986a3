// The heatmap's cells, as a bitmap of what is in view. Cells finer than a pixel are averaged.
import { interpolateRdBu, interpolateViridis, quantize } from "d3";
import type { Heatmap } from "../../protocol";
import { packed } from "../colouring";
import { BLANK } from "../palette";
import { blankCanvas, type Sheet } from "../parts/frame";
import type { Key } from "../parts/legend";
import { type Box, clippedLayer } from "../parts/marks";
import { boxPath, type Track } from "../parts/track";

/** Odd, so that a diverging scale has a shade for zero. The shade after the last is a blank. */
const SHADES = 127;
/** Beyond this many cells in view, only some of each pixel's rows and columns are read. */
const MOST_READ = 600_000;
/** Rows lie scattered in memory, so reaching one costs as much as reading this many cells. */
const CELLS_A_ROW = 12;
const MOST_RECTANGLES = 30_000;

const diverging = (fraction: number) => interpolateRdBu(1 - fraction);
const rampOf = ({ centred }: Heatmap) => (centred ? diverging : interpolateViridis);

export function valueKey(heatmap: Heatmap): Key {
  const { values, unit, domain } = heatmap;
  const [low, high] = Float32Array.from(domain);
  let [below, above, blank] = [false, false, false];
  const stride = Math.ceil(values.length / 4e6) | 1;
  for (let cell = 0; cell < values.length; cell += stride) {
    if (values[cell] < low) below = true;
    else if (values[cell] > high) above = true;
    else if (Number.isNaN(values[cell])) blank = true;
  }
  return {
    title: unit,
    ramp: { colour: rampOf(heatmap), domain, clipped: [below, above] },
    entries: blank ? [{ label: "blank", colour: BLANK }] : [],
  };
}

/** The shade of each bin when the slots in view are gathered into `width` by `height` bins. */
function shadesOf(heatmap: Heatmap, rows: Track, columns: Track, width: number, height: number): Uint8Array {
  const { values } = heatmap;
  const [low, high] = heatmap.domain;
  const perUnit = (SHADES - 1) / (high - low || 1);
  const [rowCount, columnCount] = [rows.last - rows.first, columns.last - columns.first];
  const excess = (rowCount * Math.max(columnCount, CELLS_A_ROW)) / MOST_READ;
  const rowStride = Math.max(1, Math.min(Math.floor(rowCount / height), Math.round(excess)));
  const columnStride = Math.max(1, Math.min(Math.floor(columnCount / width), Math.round(excess / rowStride)));
  const shown = columns.items.subarray(columns.first, columns.last);
  const binOf = shown.map((_, index) => Math.floor((index * width) / columnCount));

  const shades = new Uint8Array(width * height);
  const [sums, counts] = [new Float64Array(width), new Int32Array(width)];
  for (let bin = 0; bin < height; bin++) {
    sums.fill(0);
    counts.fill(0);
    const end = Math.floor(((bin + 1) * rowCount) / height);
    for (let row = Math.floor((bin * rowCount) / height); row < end; row += rowStride) {
      const offset = rows.items[rows.first + row] * heatmap.columns.length;
      for (let column = 0; column < columnCount; column += columnStride) {
        const value = values[offset + shown[column]];
        if (Number.isNaN(value)) continue;
        sums[binOf[column]] += value;
        counts[binOf[column]]++;
      }
    }
    for (let across = 0; across < width; across++) {
      const shade = Math.max(0, Math.min(SHADES - 1, (sums[across] / counts[across] - low) * perUnit + 0.5));
      shades[bin * width + across] = counts[across] ? shade : SHADES;
    }
  }
  return shades;
}

export function drawCells(sheet: Sheet, heatmap: Heatmap, rows: Track, columns: Track, box: Box): void {
  const palette = [...quantize(rampOf(heatmap), SHADES), BLANK];
  const [rowCount, columnCount] = [rows.last - rows.first, columns.last - columns.first];
  const [left, top] = [columns.along(columns.first), rows.along(rows.first)];

  if (sheet.onPaper && rowCount * columnCount <= MOST_RECTANGLES && Math.min(rows.step, columns.step) >= 2) {
    const paths = palette.map(() => "");
    shadesOf(heatmap, rows, columns, columnCount, rowCount).forEach((shade, cell) => {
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
  const shades = shadesOf(heatmap, rows, columns, width, height);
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
