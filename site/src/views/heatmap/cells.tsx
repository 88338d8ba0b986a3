// The heatmap's cells, as a bitmap of what is in view. Cells finer than a pixel are averaged.
import { groups, quantize, range } from "d3";
import type { Heatmap } from "../../protocol";
import { levelKey, packed } from "../colouring";
import type { Key, Ramp } from "../frame/Legend";
import { blankCanvas, type Picture } from "../frame/picture";
import { BLANK, levelColour } from "../palette";
import { boxPath, clamp } from "../parts/geometry";
import { Clipped } from "../parts/marks";
import { boxOf, type Track } from "../track/track";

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
  return [...(categorical.includes(0) ? [numbers] : []), levelKey(levels, blank)];
}

/** The part of a heatmap that is in view. */
interface Cells {
  heatmap: Heatmap;
  ramp: Ramp;
  rows: Track;
  columns: Track;
}

/** The shade of each bin when the cells are gathered into `width` by `height` bins. */
function shadesOf({ heatmap, ramp, rows, columns }: Cells, width: number, height: number): Uint8Array {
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
      const shade = clamp((sums[across] / counts[across] - low) * perUnit + 0.5, 0, SHADES - 1);
      shades[bin * width + across] = counts[across] ? shade : SHADES + 1 + levels[across];
    }
  }
  return shades;
}

export function drawCells(cells: Cells, onPaper: boolean): Picture {
  const { ramp, rows, columns } = cells;
  const box = boxOf(rows, [columns.from, columns.to]);
  const palette = [...quantize(ramp.colour, SHADES), BLANK, ...range(LEVEL_SHADES).map(levelColour)];
  const [rowCount, columnCount] = [rows.last - rows.first, columns.last - columns.first];
  const [left, top] = [columns.along(columns.first), rows.along(rows.first)];

  if (onPaper && rowCount * columnCount <= MOST_RECTANGLES && Math.min(rows.step, columns.step) >= 2) {
    const shades = shadesOf(cells, columnCount, rowCount);
    function outline(cell: number) {
      const [row, column] = [Math.floor(cell / columnCount), cell % columnCount];
      return boxPath({
        x: left + column * columns.step,
        y: top + row * rows.step,
        width: columns.step,
        height: rows.step,
      });
    }
    const paths = groups(shades.keys(), (cell) => shades[cell]).map(([shade, some]) => (
      <path fill={palette[shade]} d={some.map(outline).join("")} />
    ));
    return {
      marks: (
        <Clipped class="cells" box={box} shape-rendering="crispEdges">
          {paths}
        </Clipped>
      ),
    };
  }

  function paint(context: CanvasRenderingContext2D) {
    const { canvas } = context;
    const image = new ImageData(Math.min(columnCount, canvas.width), Math.min(rowCount, canvas.height));
    const shades = shadesOf(cells, image.width, image.height);
    const [pixels, colours] = [new Uint32Array(image.data.buffer), packed(palette)];
    for (let bin = 0; bin < shades.length; bin++) pixels[bin] = colours[shades[bin]];
    const bins = blankCanvas(image.width, image.height);
    bins.putImageData(image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.scale(canvas.width / box.width, canvas.height / box.height);
    context.drawImage(
      bins.canvas,
      left - box.x,
      top - box.y,
      columnCount * columns.step,
      rowCount * rows.step,
    );
  }
  return { marks: null, bitmap: { box, ratio: onPaper ? 2.5 : Math.min(2, devicePixelRatio), paint } };
}
