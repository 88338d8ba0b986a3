// The heatmap's picture. From the left: tree, cluster band, strips, cells, names. From the top: tree,
// band of its cut, strips, cells, names.
import { range, scaleLinear } from "d3";
import type { Heatmap } from "../../protocol";
import { colourOf } from "../clusters";
import type { ColumnColouring } from "../colouring";
import { counted } from "../numbers";
import type { Sheet } from "../parts/frame";
import { drawLabels, LEAST_LABEL_STEP, labelRoom } from "../parts/labels";
import type { Ramp } from "../parts/legend";
import { type Box, type Group, layer, rounded } from "../parts/marks";
import { drawStrips, STRIP, stripNameRoom } from "../parts/strips";
import {
  BAND,
  boxOf,
  boxPath,
  drawClusterBand,
  drawFlags,
  flaggedSlots,
  runsOf,
  type Track,
  trackOf,
} from "../parts/track";
import type { Direction, Span } from "../parts/viewport";
import { clusterName, pointName } from "../texts";
import { type BranchStyle, drawBranches, type PlacedTree, placeTree } from "../tree/branches";
import { topHeight } from "../tree/heights";
import type { TreeLayout } from "../tree/layout";
import type { ResultProps } from "../view";
import { drawCells } from "./cells";

/** The rows or the columns. */
export interface Side {
  order: Int32Array;
  layout: TreeLayout | null;
  strips: ColumnColouring[];
  widestName: number;
}

export interface Scene {
  props: ResultProps & { heatmap: Heatmap; columnMatches?: readonly string[] };
  ramp: Ramp;
  rows: Side;
  columns: Side & { names: string[] };
  /** One flag a node of the rows' tree. */
  selectedBranches: Uint8Array | null;
  /** One flag a point. */
  matched: Uint8Array | null;
}

export interface Plan {
  cells: Box;
  rows: Track;
  columns: Track;
  /** Where the cluster band and the strips start, for the rows and for the columns. */
  band: number;
  rowStrips: number;
  columnBand: number;
  columnStrips: number;
}

export interface Drawn extends Plan {
  rowTree: PlacedTree | null;
  columnTree: PlacedTree | null;
}

const FLAG_LANE = 9;
const WIDEST_COLUMN = 220;
const COLUMN_CLUSTER = "#6b6f76";

/** Shares out the sheet. Names get room only when they can be read, and up to `nameShare` of it. */
export function planHeatmap(
  scene: Scene,
  width: number,
  height: number,
  spans: Record<Direction, Span>,
  nameShare = 0.28,
): Plan {
  const { rows, columns, matched, props } = scene;
  const band = rows.layout ? Math.round(Math.min(150, 0.15 * width)) : 0;
  const rowStrips = band + BAND + 3;
  const left = rowStrips + STRIP * rows.strips.length + (rows.strips.length ? 1 : 0);
  const columnBand = columns.layout ? Math.round(Math.min(70, 0.12 * height)) : 2;
  const columnStrips = columnBand + (props.heatmap.column_cut ? BAND + 3 : 0);
  const top = columnStrips + STRIP * columns.strips.length + (columns.strips.length ? 1 : 0);

  function plan(right: number, bottom: number): Plan {
    const across = Math.min(width - left - right, WIDEST_COLUMN * columns.order.length);
    const cells = { left, top, width: Math.max(1, across), height: Math.max(1, height - top - bottom) };
    return {
      cells,
      rows: trackOf("y", rows.order, spans.y, [top, top + cells.height]),
      columns: trackOf("x", columns.order, spans.x, [left, left + cells.width]),
      band,
      rowStrips,
      columnBand,
      columnStrips,
    };
  }
  const [mostRight, mostBottom] = [nameShare * width, nameShare * height];
  const lane = matched || props.doubtful ? FLAG_LANE : 0;
  const margins = ({ rows: down, columns: along }: Plan): [number, number] => [
    Math.max(
      lane + (down.step >= LEAST_LABEL_STEP || matched ? labelRoom(down, rows.widestName, mostRight) : 4),
      Math.min(mostRight, stripNameRoom(columns.strips)),
    ),
    Math.max(
      along.step >= LEAST_LABEL_STEP ? labelRoom(along, columns.widestName, mostBottom) : 20,
      Math.min(mostBottom, stripNameRoom(rows.strips)),
    ),
  ];
  // Each margin narrows the other direction's slots, which can change whether its names fit.
  return plan(...margins(plan(...margins(plan(0, 20)))));
}

export function drawHeatmap(sheet: Sheet, scene: Scene, plan: Plan): Drawn {
  const { svg, width, height } = sheet;
  const { props, matched } = scene;
  const { analysis, heatmap, selection } = props;
  const { cells, rows, columns } = plan;
  const [right, bottom] = [cells.left + cells.width, cells.top + cells.height];
  drawCells(sheet, heatmap, scene.ramp, rows, columns, cells);

  const rowTree = drawTree(svg, "row-tree", scene.rows.layout, rows, plan.band, {
    colour: (node) => {
      const cluster = analysis.tree?.node_clusters[node] ?? -1;
      return cluster < 0 ? null : colourOf(props, cluster);
    },
    selected: scene.selectedBranches,
    cut: analysis.tree?.cut_height,
  });
  const columnTree = drawTree(svg, "column-tree", scene.columns.layout, columns, plan.columnBand, {
    colour: () => null,
  });
  drawColumnCut(layer(svg, "column-cut"), heatmap, plan);

  const clusters = runsOf(rows, (point) => analysis.labels[point]);
  drawClusterBand(svg, rows, plan.band, clusters, (index) => ({
    colour: colourOf(props, index),
    name: clusterName(props.names, index),
  }));
  drawStrips(layer(svg, "row-strips"), rows, plan.rowStrips, scene.rows.strips, height - bottom);
  drawStrips(layer(svg, "column-strips"), columns, plan.columnStrips, scene.columns.strips, width - right);
  const gaps = clusters.length <= cells.height / 12 ? clusters.slice(1) : [];
  layer(svg, "gaps", "path")
    .attr("d", gaps.map(({ slots }) => `M${plan.band},${rounded(rows.along(slots[0]))}H${right}`).join(""))
    .attr("stroke", "var(--paper)")
    .attr("stroke-width", 1.5);
  drawVeil(svg, rows, [plan.band, right], selection);

  const lane = matched || props.doubtful ? FLAG_LANE : 0;
  drawFlags(svg, rows, right + 5, "doubtful", flaggedSlots(rows, props.doubtful, 3));
  drawFlags(svg, rows, right + 5, "matches", flaggedSlots(rows, matched, 4));
  const inView = (track: Track) => (track.step >= LEAST_LABEL_STEP ? range(track.first, track.last) : null);
  const rowLabels = (inView(rows) ?? flaggedSlots(rows, matched, 12)).map((slot) => ({
    position: slot + 0.5,
    text: pointName(analysis, rows.items[slot]),
    strong: !!matched?.[rows.items[slot]],
    faded: !!selection && !selection[rows.items[slot]],
  }));
  drawLabels(layer(svg, "row-labels"), rows, [right + lane, width], scene.rows.widestName, rowLabels);
  const columnLabels = (inView(columns) ?? []).map((slot) => ({
    position: slot + 0.5,
    text: scene.columns.names[columns.items[slot]],
    strong: props.columnMatches?.includes(heatmap.columns[columns.items[slot]]),
  }));
  drawLabels(layer(svg, "column-labels"), columns, [bottom, height], scene.columns.widestName, columnLabels);
  const hint = `${counted(columns.items.length, "column")}${sheet.onPaper ? "" : ". Zoom in to read their names."}`;
  layer(svg, "hint", "text")
    .attr("x", cells.left + cells.width / 2)
    .attr("y", bottom + 15)
    .attr("text-anchor", "middle")
    .attr("fill", "var(--muted)")
    .text(columnLabels.length ? "" : hint);
  return { ...plan, rowTree, columnTree };
}

/** The columns' clusters are grey and lettered, since colours and numbers belong to those of the rows. */
function drawColumnCut(parent: Group, heatmap: Heatmap, { columns, columnBand, rows }: Plan): void {
  const { column_cut: cut, categorical } = heatmap;
  if (!cut) return void parent.selectChildren().remove();
  const runs = runsOf(columns, (column) => (categorical[column] ? -1 : cut.node_clusters[column]));
  const clusters = runs.filter(({ value }) => value >= 0);
  drawClusterBand(parent, columns, columnBand, clusters, (index) => ({
    colour: COLUMN_CLUSTER,
    name: cut.names[index],
    short: cut.names[index],
  }));
  const gaps = runs.length <= (columns.to - columns.from) / 6 ? runs.slice(1) : [];
  layer(parent, "gaps", "path")
    .attr(
      "d",
      gaps.map(({ slots }) => `M${rounded(columns.along(slots[0]))},${columnBand}V${rows.to}`).join(""),
    )
    .attr("stroke", "var(--paper)")
    .attr("stroke-width", 3);
}

function drawTree(
  svg: Group,
  name: string,
  layout: TreeLayout | null,
  track: Track,
  end: number,
  style: BranchStyle,
) {
  if (!layout) {
    svg.selectChild(`.${name}`).remove();
    return null;
  }
  // Columns of categories lie past the last leaf.
  const own = { ...track, last: Math.min(track.last, layout.leaves) };
  const tree = placeTree(layout, own, scaleLinear([0, topHeight(layout, own)], [end - 2, 6]));
  drawBranches(svg, name, tree, style);
  return tree;
}

/** Fades the rows that are not selected. A selected row keeps at least a pixel and a half. */
function drawVeil(svg: Group, rows: Track, across: Span, selection: Uint8Array | null): void {
  const least = Math.max(1, 1.5 / rows.step);
  let path = "";
  let from = rows.first;
  for (const slot of selection ? [...flaggedSlots(rows, selection, 0.5), rows.last] : []) {
    if (slot > from) path += boxPath(boxOf(rows, across, [from, slot]));
    from = slot + least;
  }
  layer(svg, "veil", "path").attr("d", path).attr("fill", "var(--paper)").attr("fill-opacity", 0.72);
}
