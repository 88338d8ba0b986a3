// What is written over the points: the names of clusters or of a few rows, and the loadings of two components.
import { range } from "d3";
import type { SVGAttributes } from "preact";
import { at, type Box, clamp, contains, type Point, rounded } from "../parts/geometry";
import { MUTED, Text } from "../parts/marks";
import { fitText, textWidth } from "../parts/text";
import { clusterName, pointName, withoutSharedEnds } from "../texts";
import type { Points } from "./points";

interface Label {
  text: string;
  /** Its middle. */
  x: number;
  y: number;
}

const [ROW_SIZE, SIZE, NAME_SIZE] = [11, 12, 14];
/** With no more rows in view than this, those that have names show them. */
const MOST_NAMED_ROWS = 60;
/** The longest arrow, as a share of the way from the origin to the plot's edge. */
const ARROW_REACH = 0.8;

export function ClusterNames({ analysis: { topics }, names, scatter, plane }: Points) {
  const anchors = scatter.anchors ?? [];
  const size = topics.length ? SIZE : NAME_SIZE;
  const name = (cluster: number) =>
    names[cluster] || topics[cluster] ? clusterName(names, cluster, topics) : `${cluster + 1}`;
  const labels = range(anchors.length / 2)
    .map((cluster) => ({
      text: fitText(name(cluster), 180, size),
      x: plane.x(anchors[2 * cluster]),
      y: plane.y(anchors[2 * cluster + 1]),
    }))
    .filter(({ x, y }) => contains(plane.box, x, y));
  return (
    <Written
      class="names"
      font-weight={700}
      labels={labels}
      box={plane.box}
      size={size}
      mayDrop={topics.length > 0}
    />
  );
}

export function RowNames({ analysis, scatter, plane, visible, centres }: Points & { centres: Point[] }) {
  const named = analysis.names && visible.length <= MOST_NAMED_ROWS ? Array.from(visible) : [];
  const rows = withoutSharedEnds(named.map((point) => pointName(analysis, point))).map((name, index) => ({
    text: fitText(name.replace(/ \(.{6,}\)$/, ""), 130, ROW_SIZE),
    x: plane.x(scatter.x[named[index]]),
    y: plane.y(scatter.y[named[index]]),
  }));
  // A centroid is as tall as two dots.
  const dots = [...rows, ...centres.flatMap(([x, y]) => [-6, 6].map((offset) => ({ x, y: y + offset })))];
  return (
    <Written
      class="row-names"
      fill={MUTED}
      labels={rows}
      box={plane.box}
      size={ROW_SIZE}
      mayDrop
      dots={dots}
    />
  );
}

/** A biplot: each arrow points the way in which its column grows. All are stretched by one factor. */
export function Loadings({ scatter: { loadings }, plane }: Points) {
  const { box } = plane;
  const [x, y] = [plane.x(0), plane.y(0)];
  if (!loadings.length || !contains(box, x, y)) return null;
  const room = (along: number, before: number, size: number) =>
    (along > 0 ? size - before : before) / Math.abs(along);
  const stretch = Math.min(
    ...loadings.flatMap((each) => [room(each.x, x - box.x, box.width), room(-each.y, y - box.y, box.height)]),
  );
  const arrows = loadings.map((each) => ({
    text: fitText(each.feature, 150, SIZE),
    length: Math.hypot(each.x, each.y) * stretch * ARROW_REACH,
    angle: Math.atan2(-each.y, each.x),
  }));
  const labels = arrows.map(({ text, length, angle }) => ({
    text,
    x: x + Math.cos(angle) * (length + textWidth(text, SIZE) / 2 + 5),
    y: y + Math.sin(angle) * (length + 10),
  }));
  return (
    <>
      <g class="arrows" fill="none" stroke="var(--ink)" stroke-width={1.1}>
        {arrows.map(({ length, angle }) => (
          <path transform={at(x, y, (angle * 180) / Math.PI)} d={`M0,0H${rounded(length)}m-6,-3l6,3l-6,3`} />
        ))}
      </g>
      <Written class="features" labels={labels} box={box} size={SIZE} />
    </>
  );
}

interface WrittenProps extends SVGAttributes<SVGGElement> {
  labels: Label[];
  box: Box;
  size: number;
  mayDrop?: boolean;
  dots?: Omit<Label, "text">[];
}

/**
 * Each label stays within `box`, and steps up or down until it is clear of the earlier ones and of `dots`.
 * One that finds no room `mayDrop` out.
 */
function Written({ labels, box, size, mayDrop, dots = [], ...group }: WrittenProps) {
  const line = size + 2;
  const placed: (Label & { half: number })[] = [];
  for (const { text, x, y } of labels) {
    const half = 0.54 * textWidth(text, size) + 2;
    const middle = clamp(x, box.x + half, box.x + box.width - half);
    const isFree = (level: number) =>
      contains({ ...box, y: box.y + line / 2, height: box.height - line }, middle, level) &&
      dots.every((dot) => Math.abs(dot.x - middle) >= half + 3 || Math.abs(dot.y - level) >= size - 1) &&
      placed.every(
        (other) => Math.abs(other.x - middle) >= other.half + half || Math.abs(other.y - level) >= line,
      );
    const level = range(mayDrop ? 11 : 40)
      .map((turn) => y + (turn % 2 ? 1 : -1) * Math.ceil(turn / 2) * 3)
      .find(isFree);
    if (level !== undefined || !mayDrop) placed.push({ text, half, x: middle, y: level ?? y });
  }
  return (
    <g {...group} text-anchor="middle" font-size={size}>
      {placed.map(({ text, x, y }) => (
        <Text text={text} x={x} y={y + 4} halo />
      ))}
    </g>
  );
}
