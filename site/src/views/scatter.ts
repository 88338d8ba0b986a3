// The rows as points on two axes, with k-means' centroids and their Voronoi cells.

import type { Scatter } from "../protocol";
import {
  clusterKey,
  clusterTarget,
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
import { clippedLayer, contains, type Group, layer, place } from "./parts/marks";
import { keyboardRegion, type Target, trackPointer } from "./parts/pointing";
import { createViewport } from "./parts/viewport";
import { onPaper } from "./save";
import { type Cell, cellAt, cellsOf, centroidRadius, drawCells, drawCentroids } from "./scatter/cells";
import { drawEllipses } from "./scatter/ellipses";
import {
  boundsOf,
  inTableUnits,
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

export function mountScatter(root: HTMLElement): SavableView<ScatterProps> {
  let points: Points;
  let column: ColumnColouring | null = null;
  let bounds: Region;
  let buffer = new Int32Array();
  let drawn: { plane: Plane; visible: Int32Array; cells: Cell[] } | undefined;

  const frame = createFrame(root, "scatter", (sheet) => {
    if (!points) return;
    const box = plotBox(sheet.width, sheet.height, bounds, points.scatter.axes[1]);
    viewport.fit(box, { x: MOST_ZOOM, y: MOST_ZOOM });
    cover(region, box);
    pointing.show(null);
    const plane = planeOf(box, bounds, MARGIN, { x: viewport.span("x"), y: viewport.span("y") });
    drawn = draw(sheet, plane, buffer);
  });
  const viewport = createViewport(frame);
  const pointing = trackPointer(frame, find, () => points.onSelect(null));
  const region = keyboardRegion(
    frame,
    "Scatter plot. Plus and minus zoom, arrow keys pan.",
    viewport.panByKey,
  );

  function draw(sheet: Sheet, plane: Plane, into: Int32Array) {
    const { scatter } = points;
    const [xAxis, yAxis] = scatter.axes;
    const grid = !scatter.centroids;
    drawAxis(sheet.svg, "bottom", inTableUnits(plane.x, xAxis), plane.box, { title: xAxis.title, grid });
    drawAxis(sheet.svg, "left", inTableUnits(plane.y, yAxis), plane.box, { title: yAxis.title, grid });
    const marks = clippedLayer(sheet.svg, "marks", plane.box);
    const cells = cellsOf(scatter, plane);
    const visible = visiblePoints(scatter, plane, into);
    drawCells(marks, points, cells, !column);
    drawEllipses(marks, points, plane, !column);
    drawPoints(sheet, marks, points, plane, visible);
    drawCentroids(marks, points, cells, !column);
    layer(sheet.svg, "border", "rect")
      .call(place, plane.box)
      .attr("fill", "none")
      .attr("stroke", "var(--rule)");
    return { plane, visible, cells };
  }

  function coordinates(x: number, y: number): string[] {
    return points.scatter.axes.map(
      ({ title, column, offset, factor }, axis) =>
        `${column ?? title}: ${formatValue(offset + factor * [x, y][axis])}`,
    );
  }

  function find(x: number, y: number, reach: number): Target | null {
    if (!drawn || !contains(drawn.plane.box, x, y)) return null;
    const { plane, visible, cells } = drawn;
    const { scatter, misplaced } = points;
    const cell = cellAt(cells, [x, y]);
    const onCentroid = cell && Math.hypot(cell.centre[0] - x, cell.centre[1] - y) <= centroidRadius(cells);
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
    if (!cell) return null;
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
    const { x, axes, centroids, shading, misplaced } = points.scatter;
    return [
      `Scatter plot of ${counted(x.length, "row")}: ${axes[1].title} against ${axes[0].title},`,
      `coloured by ${shading?.name ?? "cluster"}${centroids ? ", with centroids and Voronoi cells" : ""}.`,
      ...(points.scatter.ellipses ? ["An ellipse outlines each cluster."] : []),
      describeClusters(points),
      ...(misplaced.length
        ? [`In this view, ${counted(misplaced.length, "point")} in another cluster's cell.`]
        : []),
    ].join(" ");
  }

  return {
    update(props) {
      const before = points as Points | undefined;
      const { scatter, analysis } = props;
      if (before && !changed<ScatterProps>(before, props, "scatter", "analysis"))
        points = { ...before, ...props };
      else {
        const newBounds = boundsOf(scatter);
        if (JSON.stringify(newBounds) !== JSON.stringify(bounds)) viewport.reset();
        bounds = newBounds;
        if (buffer.length !== scatter.x.length) buffer = new Int32Array(scatter.x.length);
        column = scatter.shading && colourByColumn(scatter.shading);
        const misplaced = flagsOf(scatter.misplaced, scatter.x.length);
        points = { ...props, colouring: column ?? colourByCluster(analysis), misplaced };
        drawn = undefined;
      }
      if (!changed<ScatterProps>(before, props, "scatter", "analysis", "names", "selection", "doubtful"))
        return;
      showLegend(frame.head, keys());
      frame.describe(description());
      frame.drawFor(scatter.x.length);
    },
    toSvg() {
      // The page takes the data's shape, within reason, so that equal scales leave little of it empty.
      const zoomed = drawn && viewport.span("x")[1] - viewport.span("x")[0] < 1 ? drawn.plane : null;
      const shown = zoomed ? ({ x: zoomed.x.domain(), y: zoomed.y.domain().reverse() } as Region) : bounds;
      const shape = (shown.y[1] - shown.y[0]) / (shown.x[1] - shown.x[0]) || 0;
      const [width, height] = [720, Math.round(Math.max(320, Math.min(660, 620 * shape + 90)))];
      const box = plotBox(width, height, shown, points.scatter.axes[1]);
      return onPaper({ width, height, description: description(), keys: keys() }, (sheet) =>
        draw(sheet, planeOf(box, shown, zoomed ? 0 : MARGIN), new Int32Array(buffer.length)),
      );
    },
    destroy: frame.destroy,
  };
}

function outlined(group: Group, tag: string): Group {
  return group.append(tag).attr("fill", "none").attr("stroke", "var(--ink)").attr("stroke-width", 1.5);
}
