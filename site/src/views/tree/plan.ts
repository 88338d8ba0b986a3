// How the dendrogram shares out its sheet: it is one margin, whose tree takes all the room that is left.
import { scaleLinear } from "d3";
import type { Sheet } from "../frame/picture";
import type { Limits, Spans } from "../frame/viewport";
import { BOTTOM_AXIS_HEIGHT, leftAxisWidth } from "../parts/Axis";
import { clamp, type Direction, type Span } from "../parts/geometry";
import { BAND, stripDepth, stripNameRoom } from "../track/bands";
import { LEAST_LABEL_STEP, NAMES_ON_PAPER } from "../track/Labels";
import { flagRoom, HINT_ROOM, type Margin, nameRoom } from "../track/margin";
import type { Side } from "../track/side";
import { boxOf, slotsIn, trackOf, turned } from "../track/track";
import type { PageSize } from "../view";
import type { TreeLayout } from "./layout";
import { cardsOf, LARGEST_PICTURE, shelfFor } from "./pictures";
import { placeTree, topHeight } from "./placing";

export interface Leaves {
  side: Side;
  layout: TreeLayout;
  /** Whether the rows have pictures, and whether they have names and not just numbers. */
  pictured: boolean;
  hasNames: boolean;
}

const [GRIP_ROOM, TOP] = [28, 12];

/** The part of the leaves that is in view. Only one direction is ever zoomed. */
const spanOf = ({ x, y }: Spans) => (x[1] - x[0] < y[1] - y[0] ? x : y);

/** Whether a page of this height can name each leaf in view, up to a poster's length. */
function namesEach({ layout, pictured, hasNames }: Leaves, spans: Spans, height = Infinity): boolean {
  const slots = slotsIn(layout.tips, spanOf(spans));
  return !pictured && height >= LEAST_LABEL_STEP * slots + 70 && slots <= (hasNames ? 500 : 60);
}

/** The page grows to give every leaf its picture or its name. */
export function paperSize(leaves: Leaves, page: PageSize, spans: Spans) {
  const slots = slotsIn(leaves.layout.tips, spanOf(spans));
  if (namesEach(leaves, spans, page.height)) {
    const { width = 540 + Math.max(140, 1.1 * leaves.side.widest) } = page;
    return { width, height: Math.max(220, (slots > 60 ? 11 : 14) * slots + 70) };
  }
  const [wide, tall] = leaves.pictured ? [clamp(7 * slots, 1200, 4000), 720] : [900, 460];
  const { width = wide } = page;
  return { width, height: Math.max(260, (tall * width) / wide) };
}

/** Level names read best, so leaves run down the side if all fit there, or the figure is tall. */
function directionOf(leaves: Leaves, { width, height, onPaper, spans }: Sheet): Direction {
  if (onPaper) return namesEach(leaves, spans, height) ? "y" : "x";
  const fitsDown = !leaves.pictured && leaves.layout.leaves * 12 < height - 75;
  return fitsDown || width < height + GRIP_ROOM ? "y" : "x";
}

/** The pixels between which the leaves are spread. They do not depend on the zoom. */
function leafPixels(
  { side, layout, pictured }: Leaves,
  direction: Direction,
  { width, height }: Sheet,
): Span {
  const ticks = scaleLinear([0, layout.peak[layout.root]], [height, 0]);
  const [from, to, end] =
    direction === "x"
      ? [leftAxisWidth(ticks, { title: "Height" }) + 6, width - 6, width]
      : [GRIP_ROOM, height - BOTTOM_AXIS_HEIGHT - 2, height];
  // The pictures at the two ends are wider than their slots.
  const overhang = pictured ? Math.min(30, (to - from) / 20) : 0;
  const names = Math.min(0.2 * end, stripNameRoom(side.strips));
  return [from, Math.max(from + 1, Math.min(to - overhang, end - names))];
}

export function planDendrogram(leaves: Leaves, sheet: Sheet) {
  const { side, layout, pictured, hasNames } = leaves;
  const direction = directionOf(leaves, sheet);
  const track = trackOf(direction, layout.tips, spanOf(sheet.spans), leafPixels(leaves, direction, sheet));
  const [edge, far] = turned(track, sheet.width, sheet.height);
  const shelf = pictured && shelfFor(track, far * (direction === "x" ? 0.6 : 0.55), hasNames);
  const room = shelf ? shelf.depth : nameRoom(side, track, far * (sheet.onPaper ? NAMES_ON_PAPER : 0.36));
  const near = far - (room || HINT_ROOM) - flagRoom(side);
  const band = near - BAND - stripDepth(side.strips);
  const tree = placeTree(layout, track, scaleLinear([0, 1.04 * topHeight(layout, track)], [band - 3, TOP]));
  const margin: Margin = { side, track, tree, band, names: [near, far], edge, pictured };
  const most = (layout.tips.length * (pictured ? LARGEST_PICTURE + 20 : 32)) / (track.to - track.from);
  const limits: Limits = { box: boxOf(track, [0, far]), x: 1, y: 1, [direction]: most };
  return { margin, tree, limits, cards: shelf ? cardsOf(tree, shelf, far - room) : [] };
}
