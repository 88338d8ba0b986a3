// The rows as points on two axes, with centroids and their Voronoi cells; or on a map, which has no axes.
import { useSignal } from "@preact/signals";
import { polygonContains, range } from "d3";
import { useMemo, useRef } from "preact/hooks";
import type { Scatter as Places } from "../protocol";
import {
  clusterKey,
  clusterTarget,
  colourOf,
  describeFigure,
  doubtfulEntries,
  flagsOf,
  flagsWhere,
  pick,
  pointTarget,
} from "./clusters";
import { colourByCluster, colourByColumn } from "./colouring";
import { Frame } from "./frame/Frame";
import type { Entry, Key } from "./frame/Legend";
import type { Picture, Sheet } from "./frame/picture";
import type { Pointer, Target } from "./frame/pointing";
import { WHOLE } from "./frame/viewport";
import { counted, extentOf, formatValue } from "./numbers";
import { symbolPath } from "./palette";
import { Axis } from "./parts/Axis";
import { at, clamp, contains, middleOf, type Point, pointsOf, rounded, through } from "./parts/geometry";
import { Cells, Centroid, Clipped, OUTLINE, Text } from "./parts/marks";
import { textWidth } from "./parts/text";
import { reading } from "./parts/units";
import { ClusterNames, Loadings, RowNames } from "./scatter/labels";
import { Lasso, LassoButton, type LassoMode } from "./scatter/lasso";
import {
  type Bounds,
  nearestPoint,
  type Plane,
  pixelsPerUnit,
  planeOf,
  visiblePoints,
} from "./scatter/plane";
import { bitmapOf, Selected, Shapes } from "./scatter/points";
import type { PageSize, ResultProps } from "./view";
import { voronoiCells } from "./voronoi";

const MARGIN = 18;
const MOST_ZOOM = 4096;
/** Past this the cells are smaller than their outlines. */
const MOST_CELLS = 2000;
const NOT_TO_SCALE =
  "UMAP. Near points are alike. Distances between groups, and their sizes, are not to scale.";
const ELLIPSE: Entry = {
  label: "95% of a cluster",
  help: "Each ellipse holds 95% of the Gaussian that was fitted to its cluster.",
  shape: "M-6,0A6,4 0 1 0 6,0A6,4 0 1 0 -6,0Z",
  hollow: true,
};
const MISPLACED: Entry = {
  label: "In another's cell",
  help: "Two axes flatten the data. Over all the features, these are nearest their own centroid.",
  shape: `${symbolPath(0, 130)}${symbolPath(0, 3)}${symbolPath(0, 12)}`,
  hollow: true,
};

export function Scatter(props: ResultProps & { answer: Places }) {
  const { analysis, answer: scatter } = props;
  const { x, y, axes, shading, loadings } = scatter;
  const { cells: hasCells = scatter.cells, marks: hasMarks = true } = props.display;
  const isMap = scatter.scales === "none";
  const ellipses = hasCells ? scatter.ellipses : null;
  const ringed = hasCells && hasMarks ? scatter.misplaced : [];
  const misplaced = useMemo(() => flagsOf(ringed, x.length), [scatter, ringed.length]);
  const bounds = useMemo((): Bounds => ({ x: extentOf(x), y: extentOf(y) }), [scatter]);
  const column = useMemo(() => shading && colourByColumn(shading), [shading]);
  const colouring = useMemo(() => column ?? colourByCluster(analysis), [column, analysis]);
  /** None while colour means something other than the cluster. */
  const tint = (cluster: number) => (column ? undefined : colourOf(props, cluster));
  const lasso: LassoMode = useSignal("off");
  /** What the screen shows, if it is zoomed in. Paper, whose shape may differ, shows the same. */
  const zoomed = useRef<Bounds | null>(null);

  function coordinates(place: Point): string[] {
    if (isMap) return [];
    return axes.map(
      (axis, index) => `${axis.column ?? axis.title}: ${formatValue(reading(axis, place[index]))}`,
    );
  }

  function draw(sheet: Sheet): Picture {
    const plane =
      sheet.onPaper && zoomed.current
        ? planeOf(scatter, zoomed.current, 0, { ...sheet, spans: WHOLE })
        : planeOf(scatter, bounds, MARGIN, sheet);
    if (!sheet.onPaper) {
      const shown = { x: plane.x.domain(), y: plane.y.domain().reverse() } as Bounds;
      zoomed.current = sheet.spans.x[1] - sheet.spans.x[0] < 1 ? shown : null;
    }
    const { box } = plane;
    const points = { ...props, scatter, colouring, misplaced, plane, visible: visiblePoints(scatter, plane) };
    const bitmap = bitmapOf(points, sheet.onPaper);
    const pixelOf = ([x, y]: Point): Point => [plane.x(x), plane.y(y)];
    const centroids =
      scatter.centroids && analysis.clusters.count <= MOST_CELLS ? pointsOf(scatter.centroids) : [];
    const centres = centroids.map(pixelOf);
    const [across, up] = pixelsPerUnit(plane);
    const outlines = voronoiCells(centres, box, up / across);
    const radius = centres.length <= 20 ? 9.5 : centres.length <= 60 ? 7.5 : 3;

    function find(pointer: Pointer): Target | null {
      if (!contains(box, pointer.x, pointer.y)) return null;
      const cluster = outlines.findIndex(
        (outline) => outline && polygonContains(outline, [pointer.x, pointer.y]),
      );
      const [outline, centre] = [outlines[cluster], centres[cluster]];
      const onCentroid =
        hasMarks && centre && Math.hypot(centre[0] - pointer.x, centre[1] - pointer.y) <= radius;
      const point = onCentroid ? -1 : nearestPoint(scatter, plane, points.visible, pointer);
      if (point >= 0) {
        const lines = [
          ...coordinates([x[point], y[point]]),
          ...(column ? [column.describe(point)] : []),
          ...(misplaced[point] ? ["In another cluster's cell only because this view flattens the data"] : []),
        ];
        const highlight = <circle transform={at(...pixelOf([x[point], y[point]]))} r={7} {...OUTLINE} />;
        return { ...pointTarget(props, point, lines), highlight };
      }
      if (!outline || !(hasCells || onCentroid)) return null;
      const lines = onCentroid ? ["Centroid", ...coordinates(centroids[cluster])] : [];
      const highlight = <path d={through(...outline)} {...OUTLINE} opacity={0.35} />;
      return { ...clusterTarget(props, cluster, lines), highlight };
    }

    const axis = { box, grid: !scatter.centroids || !hasCells };
    const caption = textWidth(NOT_TO_SCALE) <= box.width ? NOT_TO_SCALE : "UMAP. Distances are not to scale.";
    const foot = box.y + box.height + 16;
    const marks = (
      <>
        {!isMap && <Axis side="bottom" scale={plane.x} units={axes[0]} title={axes[0].title} {...axis} />}
        {!isMap && <Axis side="left" scale={plane.y} units={axes[1]} title={axes[1].title} {...axis} />}
        {isMap && <Text class="caption" text={caption} x={middleOf(box)[0]} y={foot} anchor="middle" muted />}
        <Clipped class="marks" box={box}>
          {hasCells && <Cells outlines={outlines} colour={(cluster) => tint(cluster) ?? "none"} />}
          {ellipses && <Ellipses ellipses={ellipses} plane={plane} tint={tint} />}
          {!bitmap && <Shapes {...points} />}
          <Selected {...points} />
          {hasMarks &&
            centres.map((place, cluster) => (
              <Centroid cluster={cluster} place={place} radius={radius} colour={tint(cluster)} />
            ))}
          <Loadings {...points} />
          {hasMarks && <ClusterNames {...points} />}
          {hasMarks && <RowNames {...points} centres={centres} />}
        </Clipped>
        <rect class="border" {...box} fill="none" stroke="var(--rule)" />
      </>
    );
    const label = `${isMap ? "Map" : "Scatter plot"}. Plus and minus zoom, arrow keys pan.`;
    const controls = <Lasso mode={lasso} label={label} points={points} />;
    return { marks, bitmap, controls, limits: { box, x: MOST_ZOOM, y: MOST_ZOOM }, find };
  }

  /** The page takes the data's shape, within reason, so that equal scales leave little of it empty. */
  function paperSize({ width = 720 }: PageSize) {
    const { x, y } = zoomed.current ?? bounds;
    const shape = scatter.scales === "equal" ? (y[1] - y[0]) / (x[1] - x[0]) || 0 : 0.7;
    return { width, height: Math.round(clamp((width - 100) * shape + 90, 0.45 * width, 0.92 * width)) };
  }

  const picking = (entry: Entry, level: number): Entry =>
    shading?.kind === "category" && level < shading.levels.length
      ? { ...entry, onPick: (add) => pick(props, flagsWhere(shading.codes, level), add) }
      : entry;
  const rings = { ...MISPLACED, count: ringed.length, onPick: (add: boolean) => pick(props, misplaced, add) };
  const keys: Key[] = [
    ...(column ? [{ ...column.key, entries: column.key.entries.map(picking) }] : []),
    clusterKey(props, { shapes: true, colours: !column }),
    {
      entries: [...(ellipses ? [ELLIPSE] : []), ...(ringed.length ? [rings] : []), ...doubtfulEntries(props)],
    },
  ];
  const extras =
    scatter.centroids && [hasMarks && "centroids", hasCells && "Voronoi cells"].filter(Boolean).join(" and ");
  const description = describeFigure(
    props,
    isMap
      ? `Map (UMAP) of ${counted(x.length, "row")}, whose distances are not to scale,`
      : `Scatter plot of ${counted(x.length, "row")}: ${axes[1].title} against ${axes[0].title},`,
    `coloured by ${shading?.name ?? "cluster"}${extras ? `, with ${extras}` : ""}.`,
    loadings.length > 0 &&
      `Arrows show the loadings of ${loadings.map(({ feature }) => feature).join(", ")}.`,
    ellipses && "An ellipse outlines each cluster.",
    ringed.length > 0 && `In this view, ${counted(ringed.length, "point")} in another cluster's cell.`,
  );
  return (
    <Frame
      of={props}
      description={description}
      keys={keys}
      draw={draw}
      paperSize={paperSize}
      count={x.length}
      subject={JSON.stringify(bounds)}
      tools={<LassoButton mode={lasso} />}
    />
  );
}

interface EllipsesProps {
  ellipses: Float64Array;
  plane: Plane;
  tint(cluster: number): string | undefined;
}

/** The Gaussians of a mixture, each as the ellipse that holds most of it. */
function Ellipses({ ellipses, plane, tint }: EllipsesProps) {
  const [across, up] = pixelsPerUnit(plane);
  function ellipse(cluster: number) {
    const [x, y, major, minor, degrees] = ellipses.subarray(5 * cluster);
    const transform = `${at(plane.x(x), plane.y(y))} scale(1,${(up / across).toPrecision(4)}) rotate(${rounded(-degrees)})`;
    // One column leaves no minor axis, and SVG draws nothing for a radius of 0.
    const [rx, ry] = [major, minor].map((radius) => rounded(Math.max(3, radius * across)));
    const look = { fill: tint(cluster) ?? "none", stroke: tint(cluster) ?? "var(--edge)" };
    return <ellipse transform={transform} rx={rx} ry={ry} vector-effect="non-scaling-stroke" {...look} />;
  }
  return (
    <g class="ellipses" fill-opacity={0.08} stroke-width={1.4}>
      {range(ellipses.length / 5).map(ellipse)}
    </g>
  );
}
