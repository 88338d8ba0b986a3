// What is written over the points: the names of clusters or of a few rows, and the loadings of two components.
import { range, select } from "d3";
import type { Scatter } from "../../protocol";
import { type Box, contains, fitText, type Group, layer, rounded, textWidth } from "../parts/marks";
import { clusterName, pointName, withoutSharedEnds } from "../texts";
import type { ResultProps } from "../view";
import type { Plane } from "./plane";

interface Label {
  text: string;
  /** Its middle. */
  x: number;
  y: number;
}

const SIZE = 12;
const ROW_SIZE = 11;
const NAME_SIZE = 14;
/** With no more rows in view than this, those that have names show them. */
const MOST_NAMED_ROWS = 60;
/** The longest arrow, as a share of the way from the origin to the plot's edge. */
const ARROW_REACH = 0.8;

export function drawNames(
  parent: Group,
  props: ResultProps & { scatter: Scatter },
  plane: Plane,
  visible: ArrayLike<number>,
) {
  const anchors = props.scatter.anchors ?? [];
  const { topics } = props.analysis;
  const size = topics.length ? SIZE : NAME_SIZE;
  const labels = range(anchors.length / 2)
    .map((cluster) => ({
      text: fitText(
        props.names[cluster] || topics[cluster]
          ? clusterName(props.names, cluster, topics)
          : `${cluster + 1}`,
        180,
        size,
      ),
      x: plane.x(anchors[2 * cluster]),
      y: plane.y(anchors[2 * cluster + 1]),
    }))
    .filter(({ x, y }) => contains(plane.box, x, y));
  write(layer(parent, "names").attr("font-weight", 700), labels, plane.box, size, topics.length > 0);
  const named = props.analysis.names && visible.length <= MOST_NAMED_ROWS ? Array.from(visible) : [];
  const rows = withoutSharedEnds(named.map((point) => pointName(props.analysis, point))).map((name, at) => ({
    text: fitText(name.replace(/ \(.{6,}\)$/, ""), 130, ROW_SIZE),
    x: plane.x(props.scatter.x[named[at]]),
    y: plane.y(props.scatter.y[named[at]]),
  }));
  write(layer(parent, "row-names").attr("fill", "var(--muted)"), rows, plane.box, ROW_SIZE, true, rows);
}

/** A biplot: each arrow points the way in which its column grows. All are stretched by one factor. */
export function drawLoadings(parent: Group, { loadings }: Scatter, plane: Plane): void {
  const { box } = plane;
  const [x, y] = [plane.x(0), plane.y(0)];
  const shown = contains(box, x, y) ? loadings : [];
  const room = (along: number, from: number, size: number, at: number) =>
    (along > 0 ? from + size - at : at - from) / Math.abs(along);
  const stretch = Math.min(
    ...shown.flatMap((each) => [room(each.x, box.left, box.width, x), room(-each.y, box.top, box.height, y)]),
  );
  const arrows = shown.map((each) => ({
    text: fitText(each.feature, 150, SIZE),
    length: Math.hypot(each.x, each.y) * stretch * ARROW_REACH,
    angle: Math.atan2(-each.y, each.x),
  }));
  const group = layer(parent, "loadings");
  layer(group, "arrows")
    .attr("fill", "none")
    .attr("stroke", "var(--ink)")
    .attr("stroke-width", 1.1)
    .selectAll("path")
    .data(arrows)
    .join("path")
    .attr(
      "transform",
      ({ angle }) => `translate(${rounded(x)},${rounded(y)}) rotate(${rounded((angle * 180) / Math.PI)})`,
    )
    .attr("d", ({ length }) => `M0,0H${rounded(length)}m-6,-3l6,3l-6,3`);
  const labels = arrows.map(({ text, length, angle }) => ({
    text,
    x: x + Math.cos(angle) * (length + textWidth(text, SIZE) / 2 + 5),
    y: y + Math.sin(angle) * (length + 10),
  }));
  write(layer(group, "features"), labels, box);
}

/** Each label stays within `box`, and steps up or down until it is clear of the earlier ones and of `dots`, or else `mayDrop` out. */
function write(
  parent: Group,
  labels: Label[],
  box: Box,
  size = SIZE,
  mayDrop = false,
  dots: Label[] = [],
): void {
  const line = size + 2;
  const placed: (Label & { half: number })[] = [];
  for (const { text, x, y } of labels) {
    const half = 0.54 * textWidth(text, size) + 2;
    const middle = Math.max(box.left + half, Math.min(box.left + box.width - half, x));
    const isFree = (level: number) =>
      contains({ ...box, top: box.top + line / 2, height: box.height - line }, middle, level) &&
      dots.every((dot) => Math.abs(dot.x - middle) >= half + 3 || Math.abs(dot.y - level) >= size - 1) &&
      placed.every(
        (other) => Math.abs(other.x - middle) >= other.half + half || Math.abs(other.y - level) >= line,
      );
    const level = range(mayDrop ? 11 : 40)
      .map((turn) => y + (turn % 2 ? 1 : -1) * Math.ceil(turn / 2) * 3)
      .find(isFree);
    if (level !== undefined || !mayDrop) placed.push({ text, half, x: middle, y: level ?? y });
  }
  parent
    .attr("text-anchor", "middle")
    .attr("font-size", size)
    .selectChildren("g")
    .data(placed)
    .join("g")
    .attr("transform", ({ x, y }) => `translate(${rounded(x)},${rounded(y + 4)})`)
    .each(({ text }, index, nodes) => {
      // Drawing programs do not know `paint-order`, so the halo is a text of its own.
      layer(select(nodes[index]), "halo", "text")
        .attr("stroke", "var(--paper)")
        .attr("stroke-width", 3.5)
        .attr("stroke-linejoin", "round")
        .attr("aria-hidden", true)
        .text(text);
      layer(select(nodes[index]), "text", "text").text(text);
    });
}
