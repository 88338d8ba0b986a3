// How the heatmap shares out its sheet between its cells and the margins of its rows and its columns.
import { scaleLinear } from "d3";
import type { Sheet } from "../frame/picture";
import type { Spans } from "../frame/viewport";
import { BAND, STRIP, stripDepth, stripNameRoom } from "../track/bands";
import { NAMES_ON_PAPER } from "../track/Labels";
import { flagRoom, HINT_ROOM, type Margin, nameRoom } from "../track/margin";
import type { Side } from "../track/side";
import { slotsIn, type Track, trackOf } from "../track/track";
import { placeTree, topHeight } from "../tree/placing";
import type { PageSize } from "../view";

interface Sides {
  rows: Side;
  columns: Side;
  rowOrder: Int32Array;
  columnOrder: Int32Array;
  /** Whether the rows have names, and not just numbers. */
  hasNames: boolean;
}

const WIDEST_COLUMN = 220;
const NAMES_ON_SCREEN = 0.28;
/** Zooming stops, in each direction, once the slots are this wide. */
const COMFORTABLE_STEP = 14;

/** The page grows to give every row and column its name, up to a poster's size. */
export function paperSize(
  { rows, columns, rowOrder, columnOrder, hasNames }: Sides,
  page: PageSize,
  spans: Spans,
) {
  const [down, across] = [slotsIn(rowOrder, spans.y), slotsIn(columnOrder, spans.x)];
  const [namesRows, namesColumns] = [down <= (hasNames ? 300 : 60), across <= 200];
  const room = (names: number, { strips }: Side) =>
    Math.max(40, 1.1 * Math.max(names, stripNameRoom(strips)) + 20);
  const wide = namesColumns ? Math.max(420, 12 * across + 180) : 860;
  const { width = wide + room(namesRows ? rows.widest : 0, columns) } = page;
  const tall = namesRows ? Math.max(240, 11 * down + 100) : Math.min(740, 0.9 * width);
  return {
    width,
    height: tall + STRIP * columns.strips.length + room(namesColumns ? columns.widest : 0, rows),
  };
}

/** The margins of the rows and of the columns. Names get room only when they can be read. */
export function planHeatmap({ rows, columns, rowOrder, columnOrder }: Sides, sheet: Sheet): Margin[] {
  const { width, height, spans, onPaper } = sheet;
  const rowBand = rows.layout ? Math.round(Math.min(150, 0.15 * width)) : 0;
  const columnBand = columns.layout ? Math.round(Math.min(70, 0.12 * height)) : 2;
  const left = rowBand + BAND + 3 + stripDepth(rows.strips);
  const top = columnBand + (columns.clusters ? BAND + 3 : 0) + stripDepth(columns.strips);

  function tracks([right, bottom]: number[]): Track[] {
    const wide = Math.max(1, Math.min(width - left - right, WIDEST_COLUMN * columnOrder.length));
    return [
      trackOf("y", rowOrder, spans.y, [top, Math.max(top + 1, height - bottom)]),
      // The names of the rows' strips stand just before those of the columns.
      { ...trackOf("x", columnOrder, spans.x, [left, left + wide]), lead: rows.strips.length ? 4 : left },
    ];
  }
  function room(side: Side, track: Track, other: Side, size: number, least: number): number {
    const most = size * (onPaper ? NAMES_ON_PAPER : NAMES_ON_SCREEN);
    const names = flagRoom(side) + (nameRoom(side, track, most) || least);
    return Math.max(names, Math.min(most, stripNameRoom(other.strips)));
  }
  const rooms = ([down, along]: Track[]) => [
    room(rows, down, columns, width, 4),
    room(columns, along, rows, height, HINT_ROOM),
  ];
  // The names of each side narrow the other's slots, which can change whether its names fit.
  const [down, along] = tracks(rooms(tracks(rooms(tracks([0, HINT_ROOM])))));
  return [
    withTree({ side: rows, track: down, band: rowBand, names: [along.to, width], edge: height }),
    withTree({ side: columns, track: along, band: columnBand, names: [down.to, height], edge: width }),
  ];
}

function withTree(margin: Omit<Margin, "tree">): Margin {
  const { side, track, band } = margin;
  if (!side.layout) return { ...margin, tree: null };
  // Columns of categories lie past the last leaf.
  const own = { ...track, last: Math.min(track.last, side.layout.leaves) };
  const across = scaleLinear([0, topHeight(side.layout, own)], [band - 2, 6]);
  return { ...margin, tree: placeTree(side.layout, own, across) };
}

/** How far a track may be magnified. */
export function mostZoom({ items, from, to }: Track): number {
  const factor = (items.length * COMFORTABLE_STEP) / (to - from);
  return factor < 1.2 ? 1 : factor;
}
