// The table as colours, between the trees of its rows and its columns. This file holds its state and
// input; heatmap/drawing.ts holds its picture.
import type { Heatmap } from "../protocol";
import {
  clusterKey,
  clusterTarget,
  describeClusters,
  doubtfulEntries,
  flagsOf,
  pick,
  pointTarget,
} from "./clusters";
import { describeCell, valueKeys } from "./heatmap/cells";
import { type Drawn, drawHeatmap, planHeatmap, type Scene, type Side } from "./heatmap/drawing";
import { rampOf } from "./heatmap/palettes";
import { counted } from "./numbers";
import { changed, cover, createFrame } from "./parts/frame";
import { LEAST_LABEL_STEP, NAMES_ON_PAPER, widestName } from "./parts/labels";
import { type Key, showLegend } from "./parts/legend";
import { type Box, contains, type Group, place } from "./parts/marks";
import { keyboardRegion, type Target, trackPointer } from "./parts/pointing";
import { colourStrips, stripNameRoom } from "./parts/strips";
import { BAND, boxOf } from "./parts/track";
import { createViewport, type Direction } from "./parts/viewport";
import { onPaper } from "./save";
import { pointName, withoutSharedEnds } from "./texts";
import { branchAt, highlightBranch, type PlacedTree } from "./tree/branches";
import { flagBranches, layOutTree, layoutOf, leavesOf, type TreeLayout, toggled } from "./tree/layout";
import { branchTip } from "./tree/tip";
import { walkTree } from "./tree/walk";
import type { ResultProps, RowProps, SavableView } from "./view";

export interface HeatmapProps extends ResultProps, RowProps {
  heatmap: Heatmap;
  /** Like `matches`, by name. */
  columnMatches?: readonly string[];
  /** Like `flipped` and `onFlip`, for the tree of the columns. */
  flippedColumns?: readonly number[];
  onFlipColumns?(flipped: readonly number[]): void;
}

/** Zooming stops, in each direction, once the slots are this wide. */
const COMFORTABLE_STEP = 14;

/** Whatever the tree does not hold follows it, in its own order. */
function arranged(layout: TreeLayout | null, count: number, given?: Int32Array | null) {
  const first = layout?.order ?? given;
  if (first?.length === count) return { layout, order: first };
  const order = new Int32Array(count).map((_, index) => index);
  order.set(first ?? []);
  return { layout, order };
}

export function mountHeatmap(root: HTMLElement): SavableView<HeatmapProps> {
  let props: HeatmapProps;
  let scene: Scene;
  let values: Key[];
  let drawn: Drawn | undefined;
  let flips: Record<"rows" | "columns", readonly number[]> = { rows: [], columns: [] };
  /** A row or a column to bring into view at the next draw, when the figure's size is known. */
  let sought: [Direction, number] | null = null;

  const spans = () => ({ x: viewport.span("x"), y: viewport.span("y") });
  const frame = createFrame(root, "heatmap", (sheet) => {
    if (!scene) return;
    const plan = () => planHeatmap(scene, sheet.width, sheet.height, spans());
    const { cells, rows, columns } = plan();
    const most = (slots: number, pixels: number) => {
      const factor = (slots * COMFORTABLE_STEP) / pixels;
      return factor < 1.2 ? 1 : factor;
    };
    viewport.fit(cells, {
      x: most(columns.items.length, cells.width),
      y: most(rows.items.length, cells.height),
    });
    if (sought) {
      const [direction, item] = sought;
      const { items, step } = direction === "y" ? rows : columns;
      const middle = (items.indexOf(item) + 0.5) / items.length;
      if (step >= LEAST_LABEL_STEP) viewport.reveal(direction, middle);
      else viewport.show(direction, [middle, middle]);
      sought = null;
    }
    pointing.show(null);
    drawn = drawHeatmap(sheet, scene, plan());
    cover(cellRegion, drawn.cells);
    cover(rowWalker.property("hidden", !drawn.rowTree), boxOf(drawn.rows, [0, drawn.band]));
    cover(columnWalker.property("hidden", !drawn.columnTree), boxOf(drawn.columns, [0, drawn.columnStrips]));
  });
  const viewport = createViewport(frame);
  const pointing = trackPointer(frame, find, () => props.onSelect(null));
  const cellRegion = keyboardRegion(
    frame,
    "Heatmap. Plus and minus zoom, arrow keys pan.",
    viewport.panByKey,
  );
  const [rowWalker, columnWalker] = (["rows", "columns"] as const).map((side) =>
    walkTree({
      frame,
      viewport,
      pointing,
      label: `Tree of the ${side}. Arrow keys move between branches, Enter flips one.`,
      tree: () => (side === "rows" ? drawn?.rowTree : drawn?.columnTree),
      target: (node) => branchTarget(side, node),
    }),
  );

  function arrange(side: "rows" | "columns"): Pick<Side, "layout" | "order"> {
    const { tree, labels } = props.analysis;
    const { row_order, column_linkage: linkage, columns } = props.heatmap;
    return side === "rows"
      ? arranged(tree && layoutOf(tree, flips.rows), labels.length, row_order)
      : arranged(linkage?.length ? layOutTree(linkage, flips.columns) : null, columns.length);
  }

  function branchTarget(side: "rows" | "columns", node: number): Target {
    const { rowTree, columnTree, rows, columns } = drawn as Drawn;
    const tree = (side === "rows" ? rowTree : columnTree) as PlacedTree;
    const { layout } = tree;
    const highlight = (group: Group) =>
      highlightBranch(group, tree, node, side === "rows" ? columns.to : rows.to);
    if (node < layout.leaves) {
      return { ...(side === "rows" ? pointTarget(props, node) : { tip: columnTip(node) }), highlight };
    }
    return {
      tip:
        side === "rows"
          ? branchTip(props, layout, node, ["Click to flip, Shift-click to select"])
          : { title: `Branch of ${counted(layout.size[node], "column")}`, lines: ["Click to flip"] },
      highlight,
      pick(add) {
        if (add && side === "rows") return pick(props, flagsOf(leavesOf(layout, node), layout.leaves), false);
        flips = { ...flips, [side]: toggled(flips[side], node) };
        Object.assign(scene[side], arrange(side));
        frame.drawFor(props.heatmap.values.length);
        (side === "rows" ? props.onFlip : props.onFlipColumns)?.(flips[side]);
      },
    };
  }

  function columnTip(column: number) {
    const { columns, column_cut: cut, categorical } = props.heatmap;
    const cluster =
      cut && !categorical[column] ? [`Column cluster ${cut.names[cut.node_clusters[column]]}`] : [];
    return {
      title: columns[column],
      lines: [...cluster, ...scene.columns.strips.map((strip) => strip.describe(column))],
    };
  }

  function find(x: number, y: number, reach: number): Target | null {
    if (!drawn) return null;
    const { rows, columns, rowTree, columnTree, band, columnStrips, cells } = drawn;
    const [rowSlot, columnSlot] = [rows.slotAt(y), columns.slotAt(x)];
    const [point, column] = [rows.items[rowSlot], columns.items[columnSlot]];
    const outline = (box: Box) => (group: Group) =>
      group.append("rect").call(place, box).attr("class", "figure-outline");
    const { heatmap, analysis } = props;

    if (contains(boxOf(rows, [band, band + BAND]), x, y)) return clusterTarget(props, analysis.labels[point]);
    if (contains(boxOf(rows, [band, columns.to + scene.rows.widestName + 14]), x, y)) {
      const lines = scene.rows.strips.map((strip) => strip.describe(point));
      const onCell = contains(cells, x, y);
      if (onCell) {
        lines.push(describeCell(heatmap, point, column), ...columnTip(column).lines);
      }
      const [from, to] = [columnSlot, columnSlot + 1].map(columns.along);
      const across: [number, number] = onCell
        ? [Math.max(from, columns.from), Math.min(to, columns.to)]
        : [columns.from, columns.to];
      return {
        ...pointTarget(props, point, lines),
        highlight: outline(boxOf(rows, across, [rowSlot, rowSlot + 1])),
      };
    }
    if (contains(boxOf(columns, [columnStrips, rows.to + scene.columns.widestName]), x, y)) {
      const highlight = outline(boxOf(columns, [rows.from, rows.to], [columnSlot, columnSlot + 1]));
      return { tip: columnTip(column), highlight };
    }
    const [side, tree] = x < band ? (["rows", rowTree] as const) : (["columns", columnTree] as const);
    const node = tree ? branchAt(tree, x, y, reach) : -1;
    return node < 0 ? null : branchTarget(side, node);
  }

  function keys(): Key[] {
    const current = () => props;
    const strips = [...scene.rows.strips, ...scene.columns.strips].map(({ key }) => key);
    return [clusterKey(current), { entries: doubtfulEntries(current) }, ...values, ...strips];
  }

  function description(): string {
    const { rows, columns } = scene;
    const { unit, categorical, column_cut: cut } = props.heatmap;
    const shows = [categorical.includes(0) && unit, categorical.includes(1) && "level of the category"];
    const trees = [rows.layout && "rows", columns.layout && "columns"].filter(Boolean).join(" and the ");
    const strips = [...rows.strips, ...columns.strips].map(({ key }) => key.title).join(", ");
    return [
      `Heatmap of ${counted(rows.order.length, "row")} by ${counted(columns.order.length, "column")},`,
      `coloured by ${shows.filter(Boolean).join(" and ")}${trees && `, with the ${trees} ordered by their trees`}.`,
      ...(cut ? [`The columns are cut into ${counted(cut.names.length, "cluster")}.`] : []),
      ...(strips ? [`Strips show ${strips}.`] : []),
      describeClusters(props),
    ].join(" ");
  }

  return {
    update(next) {
      const before = props as HeatmapProps | undefined;
      props = next;
      if (scene) scene.props = next;
      const differs = (...names: (keyof HeatmapProps)[]) => changed(before, next, ...names);
      const reordered = differs("analysis", "heatmap", "flipped", "flippedColumns");
      if (!reordered && !differs("display", "names", "selection", "doubtful", "matches", "columnMatches"))
        return;

      const { analysis, heatmap, selection, matches, columnMatches } = next;
      const count = analysis.labels.length;
      if (
        before?.analysis.tree?.key !== analysis.tree?.key ||
        before?.heatmap.values.length !== heatmap.values.length
      ) {
        flips = { rows: [], columns: [] };
        viewport.reset();
      }
      flips = { rows: next.flipped ?? flips.rows, columns: next.flippedColumns ?? flips.columns };
      const ramp = rampOf(heatmap, next.display ?? {});
      if (differs("heatmap", "display")) values = valueKeys(heatmap, ramp);
      let { rows, columns } = scene ?? {};
      if (reordered) {
        const strips = colourStrips([...heatmap.row_strips, ...heatmap.column_strips], heatmap.levels.length);
        rows = {
          ...arrange("rows"),
          strips: strips.splice(0, heatmap.row_strips.length),
          widestName: widestName(count, (point) => pointName(analysis, point)),
        };
        const names = withoutSharedEnds(heatmap.columns);
        columns = {
          ...arrange("columns"),
          strips,
          names,
          widestName: widestName(names.length, (column) => names[column]),
        };
        drawn = undefined;
      }
      scene = {
        props,
        ramp,
        rows,
        columns,
        selectedBranches: rows.layout && selection && flagBranches(rows.layout, selection),
        matched: matches?.length ? flagsOf(matches, count) : null,
      };
      if (matches?.length && differs("matches")) sought = ["y", matches[0]];
      if (columnMatches?.length && differs("columnMatches"))
        sought = ["x", heatmap.columns.indexOf(columnMatches[0])];
      showLegend(frame.head, keys());
      frame.describe(description());
      frame.drawFor(heatmap.values.length);
    },
    toSvg(size = {}) {
      const shown = spans();
      // Paper has no tooltip to give the ends that the columns' names share.
      const names = props.heatmap.columns;
      const widest = widestName(names.length, (column) => names[column]);
      const whole = { ...scene, columns: { ...scene.columns, names, widestName: widest } };
      const slots = (side: Side, [low, high]: number[]) => Math.round((high - low) * side.order.length);
      const [rows, columns] = [slots(scene.rows, shown.y), slots(scene.columns, shown.x)];
      // The page grows to give every row and column its name, up to a poster's size.
      const labelled = rows <= (props.analysis.names ? 300 : 60);
      const beside = Math.max(labelled ? scene.rows.widestName : 0, stripNameRoom(scene.columns.strips));
      const across = columns <= 200 ? Math.max(420, 12 * columns + 180) : 860;
      const { width = across + Math.max(1.1 * beside + 20, 40) } = size;
      const below = Math.max(columns <= 200 ? widest : 0, stripNameRoom(scene.rows.strips));
      const down = labelled ? Math.max(240, 11 * rows + 100) : Math.min(740, 0.9 * width);
      const { height = down + 13 * scene.columns.strips.length + Math.max(1.1 * below + 20, 40) } = size;
      return onPaper({ width, height, description: description(), keys: keys() }, (sheet) =>
        drawHeatmap(sheet, whole, planHeatmap(whole, width, height, shown, NAMES_ON_PAPER)),
      );
    },
    destroy: frame.destroy,
  };
}
