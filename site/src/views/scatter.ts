// The rows as points on two axes, with centroids and their Voronoi cells; or on a map, which has no axes.

import type { Scatter } from "../protocol";
import {
  clusterKey,
  clusterTarget,
  countFlags,
  describeClusters,
  doubtfulEntries,
  flagsOf,
  flagsWhere,
  pick,
  pointTarget,
} from "./clusters";
import { type ColumnColouring, colourByCluster, colourByColumn } from "./colouring";
import { counted, formatValue } from "./numbers";
import { symbolPath } from "./palette";
import { drawAxis } from "./parts/axis";
import { changed, cover, createFrame, type Sheet } from "./parts/frame";
import { type Entry, type Key, showLegend } from "./parts/legend";
import { clippedLayer, contains, type Group, layer, place, textWidth } from "./parts/marks";
import { keyboardRegion, type Target, trackPointer } from "./parts/pointing";
import { reading, ticksIn } from "./parts/units";
import { createViewport } from "./parts/viewport";
import { onPaper } from "./save";
import { type Cell, cellAt, cellsOf, centroidRadius, drawCells, drawCentroids } from "./scatter/cells";
import { drawEllipses } from "./scatter/ellipses";
import { drawLoadings, drawNames } from "./scatter/labels";
import { createLasso, pointsWithin } from "./scatter/lasso";
import {
  boundsOf,
  nearestPoint,
  type Plane,
  planeOf,
  plotBox,
  type Region,
  visiblePoints,
} from "./scatter/plane";
import { drawPoints, type Points } from "./scatter/points";
import type { ResultProps, SavableView } from "./view";
import { cellPath } from "./voronoi";

export interface ScatterProps extends ResultProps {
  scatter: Scatter;
}

const MARGIN = 18;
const MOST_ZOOM = 4096;

const NOT_TO_SCALE = "Near points are alike. Distances between groups, and their sizes, are not to scale.";

/** Without what the user has turned off. */
function asShown(props: ScatterProps): ScatterProps {
  const { cells = props.scatter.cells, marks = true } = props.display ?? {};
  const scatter = { ...props.scatter, cells };
  if (!cells) scatter.ellipses = null;
  if (!marks) scatter.anchors = null;
  if (!cells || !marks) scatter.misplaced = new Int32Array();
  return { ...props, scatter, doubtful: marks ? props.doubtful : null };
}

export function mountScatter(root: HTMLElement, name = "scatter"): SavableView<ScatterProps> {
  let given: ScatterProps | undefined;
  let points: Points;
  let column: ColumnColouring | null = null;
  let bounds: Region;
  let buffer = new Int32Array();
  let drawn: { plane: Plane; visible: Int32Array; cells: Cell[] } | undefined;

  const frame = createFrame(root, name, (sheet) => {
    if (!points) return;
    const box = plotBox(sheet.width, sheet.height, bounds, points.scatter);
    viewport.fit(box, { x: MOST_ZOOM, y: MOST_ZOOM });
    cover(region, box);
    pointing.show(null);
    const plane = planeOf(points.scatter, box, bounds, MARGIN, {
      x: viewport.span("x"),
      y: viewport.span("y"),
    });
    drawn = draw(sheet, plane, buffer);
  });
  const viewport = createViewport(frame);
  const pointing = trackPointer(frame, find, () => points.onSelect(null));
  const region = keyboardRegion(
    frame,
    `${name === "map" ? "Map" : "Scatter plot"}. Plus and minus zoom, arrow keys pan.`,
    viewport.panByKey,
  );
  createLasso({
    frame,
    region,
    plane: () => drawn?.plane,
    onLasso(outline, add) {
      if (!drawn) return "";
      const within = pointsWithin(points.scatter, drawn.plane, drawn.visible, outline);
      const before = add ? points.selection : null;
      const flags = before ? within.map((flag, point) => flag | before[point]) : within;
      points.onSelect(flags.includes(1) ? flags : null);
      return `${counted(countFlags(flags), "row")} selected`;
    },
  });

  function draw(sheet: Sheet, plane: Plane, into: Int32Array) {
    const { scatter } = points;
    const withMarks = points.display?.marks ?? true;
    if (scatter.scales === "none") drawCaption(sheet, plane);
    else
      for (const [axis, side] of (["bottom", "left"] as const).entries()) {
        const { scale, ...ticks } = ticksIn(axis ? plane.y : plane.x, scatter.axes[axis]);
        const grid = !scatter.centroids || !scatter.cells;
        drawAxis(sheet.svg, side, scale, plane.box, { ...ticks, title: scatter.axes[axis].title, grid });
      }
    const marks = clippedLayer(sheet.svg, "marks", plane.box);
    const cells = cellsOf(scatter, plane);
    const visible = visiblePoints(scatter, plane, into);
    drawCells(marks, points, scatter.cells ? cells : [], !column);
    drawEllipses(marks, points, plane, !column);
    drawPoints(sheet, marks, points, plane, visible);
    drawCentroids(marks, points, withMarks ? cells : [], !column);
    drawLoadings(marks, scatter, plane);
    drawNames(marks, points, plane, withMarks ? visible : []);
    layer(sheet.svg, "border", "rect")
      .call(place, plane.box)
      .attr("fill", "none")
      .attr("stroke", "var(--rule)");
    return { plane, visible, cells };
  }

  function coordinates(x: number, y: number): string[] {
    const { axes, scales } = points.scatter;
    return (scales === "none" ? [] : axes).map(
      (axis, index) => `${axis.column ?? axis.title}: ${formatValue(reading(axis, [x, y][index]))}`,
    );
  }

  function find(x: number, y: number, reach: number): Target | null {
    if (!drawn || !contains(drawn.plane.box, x, y)) return null;
    const { plane, visible, cells } = drawn;
    const { scatter, misplaced } = points;
    const cell = cellAt(cells, [x, y]);
    const withMarks = points.display?.marks ?? true;
    const onCentroid =
      withMarks && cell && Math.hypot(cell.centre[0] - x, cell.centre[1] - y) <= centroidRadius(cells);
    const point = onCentroid ? -1 : nearestPoint(scatter, plane, visible, [x, y], reach + 2);
    if (point >= 0) {
      const lines = [
        ...coordinates(scatter.x[point], scatter.y[point]),
        ...(column ? [column.describe(point)] : []),
        ...(misplaced[point] ? ["In another cluster's cell only because this view flattens the data"] : []),
      ];
      const highlight = (group: Group) =>
        outlined(group, "circle")
          .attr("cx", plane.x(scatter.x[point]))
          .attr("cy", plane.y(scatter.y[point]))
          .attr("r", 7);
      return { ...pointTarget(points, point, lines), highlight };
    }
    if (!cell || !(scatter.cells || onCentroid)) return null;
    const centre = coordinates(plane.x.invert(cell.centre[0]), plane.y.invert(cell.centre[1]));
    return {
      ...clusterTarget(points, cell.cluster, onCentroid ? ["Centroid", ...centre] : []),
      highlight: (group) =>
        outlined(group, "path").attr("d", cellPath(cell.outline)).attr("stroke-opacity", 0.35),
    };
  }

  function keys(): Key[] {
    const current = () => points;
    const { scatter, misplaced } = points;
    const marks: Entry[] = doubtfulEntries(current);
    if (scatter.misplaced.length) {
      marks.unshift({
        label: "In another's cell",
        help: "Two axes flatten the data. Over all the features, these are nearest their own centroid.",
        colour: "var(--ink)",
        shape: `${symbolPath(0, 130)}${symbolPath(0, 3)}${symbolPath(0, 12)}`,
        hollow: true,
        count: scatter.misplaced.length,
        onPick: (add) => pick(points, misplaced, add),
      });
    }
    if (scatter.ellipses) {
      marks.unshift({
        label: "95% of a cluster",
        help: "Each ellipse holds 95% of the Gaussian that was fitted to its cluster.",
        colour: "var(--ink)",
        shape: "M-6,0A6,4 0 1 0 6,0A6,4 0 1 0 -6,0Z",
        hollow: true,
      });
    }
    const { shading } = scatter;
    const levels = column && {
      ...column.key,
      entries: column.key.entries.map((entry, level): Entry => {
        if (shading?.kind !== "category" || level >= shading.levels.length) return entry;
        return { ...entry, onPick: (add) => pick(points, flagsWhere(shading.codes, level), add) };
      }),
    };
    return [
      ...(levels ? [levels] : []),
      clusterKey(current, { shapes: true, colours: !column }),
      { entries: marks },
    ];
  }

  function description(): string {
    const { x, axes, centroids, shading, misplaced, scales, loadings, cells } = points.scatter;
    const marks = points.display?.marks ?? true;
    const extras =
      centroids && [marks && "centroids", cells && "Voronoi cells"].filter(Boolean).join(" and ");
    return [
      scales === "none"
        ? `Map (UMAP) of ${counted(x.length, "row")}, whose distances are not to scale,`
        : `Scatter plot of ${counted(x.length, "row")}: ${axes[1].title} against ${axes[0].title},`,
      `coloured by ${shading?.name ?? "cluster"}${extras ? `, with ${extras}` : ""}.`,
      ...(loadings.length
        ? [`Arrows show the loadings of ${loadings.map(({ feature }) => feature).join(", ")}.`]
        : []),
      ...(points.scatter.ellipses ? ["An ellipse outlines each cluster."] : []),
      describeClusters(points),
      ...(misplaced.length
        ? [`In this view, ${counted(misplaced.length, "point")} in another cluster's cell.`]
        : []),
    ].join(" ");
  }

  return {
    update(props) {
      const before = given;
      given = props;
      const { scatter, analysis } = props;
      const shown = asShown(props);
      if (changed(before, props, "scatter", "analysis")) {
        const newBounds = boundsOf(scatter);
        if (JSON.stringify(newBounds) !== JSON.stringify(bounds)) viewport.reset();
        bounds = newBounds;
        if (buffer.length !== scatter.x.length) buffer = new Int32Array(scatter.x.length);
        column = scatter.shading && colourByColumn(scatter.shading);
        points = { ...points, colouring: column ?? colourByCluster(analysis) };
        drawn = undefined;
      }
      points = { ...points, ...shown };
      if (changed(before, props, "scatter", "analysis", "display"))
        points.misplaced = flagsOf(shown.scatter.misplaced, scatter.x.length);
      else if (!changed(before, props, "names", "selection", "doubtful")) return;
      showLegend(frame.head, keys());
      frame.describe(description());
      frame.drawFor(scatter.x.length);
    },
    toSvg(size = {}) {
      // The page takes the data's shape, within reason, so that equal scales leave little of it empty.
      const zoomed = drawn && viewport.span("x")[1] - viewport.span("x")[0] < 1 ? drawn.plane : null;
      const shown = zoomed ? ({ x: zoomed.x.domain(), y: zoomed.y.domain().reverse() } as Region) : bounds;
      const shape =
        points.scatter.scales !== "equal" ? 0.7 : (shown.y[1] - shown.y[0]) / (shown.x[1] - shown.x[0]) || 0;
      const { width = 720 } = size;
      const {
        height = Math.round(Math.max(0.45 * width, Math.min(0.92 * width, (width - 100) * shape + 90))),
      } = size;
      const box = plotBox(width, height, shown, points.scatter);
      return onPaper({ width, height, description: description(), keys: keys() }, (sheet) =>
        draw(sheet, planeOf(points.scatter, box, shown, zoomed ? 0 : MARGIN), new Int32Array(buffer.length)),
      );
    },
    destroy: frame.destroy,
  };
}

function drawCaption({ svg }: Sheet, { box }: Plane): void {
  const whole = `UMAP. ${NOT_TO_SCALE}`;
  layer(svg, "caption", "text")
    .attr("x", box.left + box.width / 2)
    .attr("y", box.top + box.height + 16)
    .attr("text-anchor", "middle")
    .attr("fill", "var(--muted)")
    .text(textWidth(whole) <= box.width ? whole : "UMAP. Distances are not to scale.");
}

function outlined(group: Group, tag: string): Group {
  return group.append(tag).attr("fill", "none").attr("stroke", "var(--ink)").attr("stroke-width", 1.5);
}
