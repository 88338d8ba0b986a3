// The dendrogram's picture: height axis, branches, cut line, cluster band, and labels or pictures.
import { range, scaleLinear } from "d3";
import type { Tree } from "../../protocol";
import { LINKAGES, METRICS } from "../../protocol";
import { named } from "../../state/registries";
import { colourOf } from "../clusters";
import type { ColumnColouring } from "../colouring";
import { counted } from "../numbers";
import { BOTTOM_AXIS_HEIGHT, drawAxis, leftAxisWidth } from "../parts/axis";
import type { Sheet } from "../parts/frame";
import { drawLabels, type Label, LEAST_LABEL_STEP, labelRoom, NAMES_ON_PAPER } from "../parts/labels";
import { type Group, layer, rounded } from "../parts/marks";
import { drawStrips, STRIP, stripNameRoom } from "../parts/strips";
import {
  BAND,
  boxOf,
  drawClusterBand,
  drawFlags,
  flaggedSlots,
  runsOf,
  type Track,
  trackOf,
  turned,
} from "../parts/track";
import type { Direction, Span } from "../parts/viewport";
import { clusterName, pointName } from "../texts";
import type { ResultProps } from "../view";
import { drawBranches, type PlacedTree, placeTree } from "./branches";
import { topHeight } from "./heights";
import { leavesOf, type TreeLayout } from "./layout";
import { type Card, cardsOf, drawCards, shelfFor } from "./pictures";

export interface Scene {
  props: ResultProps & { support?: Float64Array | null };
  tree: Tree;
  layout: TreeLayout;
  /** One flag a node. */
  selected: Uint8Array | null;
  matched: Uint8Array | null;
  doubted: Uint8Array | null;
  widestName: number;
  strips: ColumnColouring[];
  /** Where the line is drawn, which is ahead of `tree.cut_height` while the engine catches up. */
  cut: number;
}

export interface Drawn extends PlacedTree {
  cards: Card[];
  /** Across the track: where the cluster band starts, and where the labels or pictures end. */
  band: number;
  far: number;
}

const FLAG_LANE = 10;
const GRIP_ROOM = 28;
export const SUPPORT_WIDTH = 26;

export function heightTitle({ analysis: { recipe } }: ResultProps): string {
  const rule = named(LINKAGES, recipe.linkage)?.title ?? "mutual reachability";
  return `Height (${rule}, ${named(METRICS, recipe.metric)?.title})`;
}

/** The pixels between which the leaves are spread. They do not depend on the zoom. */
export function leafPixels(
  { props, layout, strips }: Scene,
  direction: Direction,
  sheet: { width: number; height: number },
): Span {
  const ticks = scaleLinear([0, layout.peak[layout.root]], [sheet.height, 0]);
  const [from, to] =
    direction === "x"
      ? [leftAxisWidth(ticks, { title: "Height" }) + 6, sheet.width - 6]
      : [GRIP_ROOM, sheet.height - BOTTOM_AXIS_HEIGHT - 2];
  // The pictures at the two ends are wider than their slots.
  const overhang = props.picture ? Math.min(30, (to - from) / 20) : 0;
  const end = direction === "x" ? sheet.width : sheet.height;
  const names = Math.min(0.2 * end, stripNameRoom(strips));
  return [from, Math.max(from + 1, Math.min(to - overhang, end - names))];
}

export function drawDendrogram(sheet: Sheet, scene: Scene, direction: Direction, span: Span): Drawn {
  const { props, tree, layout } = scene;
  const track = trackOf(direction, layout.tips, span, leafPixels(scene, direction, sheet));
  const [length, depth] = turned(track, sheet.width, sheet.height);
  const labels = props.picture ? [] : labelsOf(scene, track);
  const widest = Math.max(scene.widestName, layout.collapsed.size ? 60 : 0);
  const shelf =
    props.picture && shelfFor(track, depth * (direction === "x" ? 0.6 : 0.55), !!props.analysis.names);
  const lane = scene.matched ? FLAG_LANE : 0;
  const hint = !sheet.onPaper && !shelf && track.step < LEAST_LABEL_STEP && !labels.length;
  const most = depth * (sheet.onPaper ? NAMES_ON_PAPER : 0.36);
  const room = shelf ? shelf.depth : labels.length ? labelRoom(track, widest, most) : hint ? 20 : 2;
  const near = depth - room;
  const band = near - lane - BAND - (scene.strips.length && STRIP * scene.strips.length + 1);
  const ground = band - (scene.doubted ? 7 : 3);

  const across = scaleLinear([0, 1.04 * topHeight(layout, track)], [ground, 12]);
  const placed = placeTree(layout, track, across);
  const box = boxOf(track, [ground, 12]);
  const long = (direction === "x" ? box.height : box.width) > 330;
  sheet.svg.selectChild(direction === "x" ? ".axis-bottom" : ".axis-left").remove();
  drawAxis(sheet.svg, direction === "x" ? "left" : "bottom", across, box, {
    title: long ? heightTitle(props) : "Height",
    grid: true,
  });

  const colour = (node: number) =>
    tree.node_clusters[node] < 0 ? null : colourOf(props, tree.node_clusters[node]);
  drawBranches(sheet.svg, "branches", placed, { colour, selected: scene.selected, cut: tree.cut_height });
  // With no level cut, the branches outside the clusters are noise, and their support says nothing.
  const isNoise = (merge: number) => tree.node_clusters[layout.leaves + merge] < 0;
  const support =
    tree.cut_height === null
      ? props.support?.map((value, merge) => (isNoise(merge) ? Number.NaN : value))
      : props.support;
  drawSupport(layer(sheet.svg, "support"), placed, across(scene.cut), support);
  if (tree.cut_height !== null) drawCutLine(sheet.svg, placed, scene.cut);
  const runs = runsOf(track, (node) => tree.node_clusters[node]);
  drawClusterBand(sheet.svg, track, band, runs, (index) => ({
    colour: colourOf(props, index),
    name: clusterName(props.names, index),
  }));
  drawStrips(layer(sheet.svg, "strips"), track, band + BAND + 3, scene.strips, length - track.to);
  drawFlags(sheet.svg, track, ground + 2, "doubtful", flaggedSlots(track, scene.doubted, 3));
  drawFlags(sheet.svg, track, near - lane / 2, "matches", flaggedSlots(track, scene.matched, 4));
  drawLabels(layer(sheet.svg, "labels"), track, [near, depth], widest, labels);
  layer(sheet.svg, "hint", "text")
    .attr(
      "transform",
      `translate(${turned(track, (track.from + track.to) / 2, depth - 5)})${direction === "y" ? " rotate(-90)" : ""}`,
    )
    .attr("text-anchor", "middle")
    .attr("fill", "var(--muted)")
    .text(hint ? `${counted(layout.leaves, "row")}. Zoom in to read their names.` : "");

  const cards = shelf ? cardsOf(track, shelf, near, (slot) => isMiddleSlot(layout, slot)) : [];
  drawCards(layer(sheet.svg, "pictures"), track, near, cards, (node) => ({
    address: props.picture?.(leavesOf(layout, node)[layout.size[node] >> 1]),
    caption: tipName(scene, node),
    colour: colour(node) ?? "var(--muted)",
    faded: !!scene.selected && !scene.selected[node],
    strong: !!scene.matched?.[node],
  }));
  return { ...placed, cards, band, far: depth };
}

function isMiddleSlot({ tips, position }: TreeLayout, slot: number): boolean {
  return Math.floor(position[tips[slot]]) === slot;
}

function tipName({ props, layout }: Scene, node: number): string {
  return node < layout.leaves ? pointName(props.analysis, node) : counted(layout.size[node], "row");
}

/** Every name if there is room, and otherwise those of search hits and collapsed branches. */
function labelsOf(scene: Scene, track: Track): Label[] {
  const { layout, selected, matched } = scene;
  const nodes =
    track.step >= LEAST_LABEL_STEP
      ? range(track.first, track.last).map((slot) => track.items[slot])
      : [
          ...flaggedSlots(track, matched, 12).map((slot) => track.items[slot]),
          ...[...layout.collapsed].filter((node) => layout.tips[layout.start[node]] === node),
        ];
  return Array.from(new Set(nodes), (node) => ({
    position: layout.position[node],
    text: tipName(scene, node),
    strong: !!matched?.[node],
    faded: !!selected && !selected[node],
  }));
}

function drawCutLine(parent: Group, { track, across }: PlacedTree, height: number): void {
  const pixel = rounded(across(height));
  layer(parent, "cut", "path")
    .attr(
      "d",
      height > across.domain()[1]
        ? ""
        : `M${turned(track, track.from, pixel)}L${turned(track, track.to, pixel)}`,
    )
    .attr("stroke", "var(--ink)")
    .attr("stroke-width", 1.2)
    .attr("stroke-dasharray", "5 4");
}

/** Each branch's support, beside its stem just above the joint, where there is room for it. */
function drawSupport(
  group: Group,
  { layout, track, across, elbows }: PlacedTree,
  cutLine: number,
  support?: Float64Array | null,
) {
  const [width, height] = turned(track, SUPPORT_WIDTH, 13);
  const shown = elbows.filter(
    (elbow) =>
      elbow.node !== layout.root &&
      (support?.[elbow.node - layout.leaves] ?? Number.NaN) >= 0 &&
      layout.span[elbow.node] * track.step >= 2 * width &&
      elbow.across - Math.max(elbow.fromAcross, across.range()[1]) >= height &&
      (cutLine > elbow.across || cutLine < elbow.across - height) &&
      elbow.along > track.from + 12 &&
      elbow.along < track.to - width,
  );
  group
    .attr("font-size", 9.5)
    .attr("fill", "var(--muted)")
    .attr("text-anchor", track.direction === "x" ? "start" : "end")
    .selectAll("text")
    .data(shown)
    .join("text")
    .attr("x", (elbow) => rounded(track.direction === "x" ? elbow.along + 3 : elbow.across - 3))
    .attr("y", (elbow) => rounded(track.direction === "x" ? elbow.across - 3.5 : elbow.along - 3.5))
    .text(({ node }) => (support as Float64Array)[node - layout.leaves].toFixed(2));
}
