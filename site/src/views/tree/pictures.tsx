// Pictures at the leaves. They are staggered over several rows, so each can be several slots wide.
import { range } from "d3";
import { at, type Box, rounded, through } from "../parts/geometry";
import { MUTED, Text } from "../parts/marks";
import { fitText } from "../parts/text";
import type { Side } from "../track/side";
import { isInView, type Track, turned } from "../track/track";
import { leavesOf, type TreeLayout } from "./layout";
import type { PlacedTree } from "./placing";

export interface Shelf {
  /** The side of a picture, and the height of the caption under it. */
  size: number;
  caption: number;
  rows: number;
  /** Every `stride`th slot has a picture: all of them, unless they would be too small to make out. */
  stride: number;
  /** The pixels across the track that one row takes, and that all do. */
  pitch: number;
  depth: number;
}

export const LARGEST_PICTURE = 112;
const SMALLEST_PICTURE = 20;
const GAP = 4;
const CAPTION = 13;

/** The number of rows that gives the largest pictures within `room` pixels across the track. */
export function shelfFor(track: Track, room: number, captioned: boolean): Shelf {
  const rowsOfSmallest = Math.max(1, Math.floor(room / (SMALLEST_PICTURE + GAP)));
  const stride = Math.ceil((SMALLEST_PICTURE + GAP) / rowsOfSmallest / track.step);
  function best(caption: number): Shelf {
    const [extraAlong, extraAcross] = turned(track, 0, caption);
    let [size, rows] = [0, 1];
    for (let tried = 1; tried <= rowsOfSmallest; tried++) {
      const fits = Math.min(tried * stride * track.step - extraAlong, room / tried - extraAcross) - GAP;
      if (Math.min(fits, LARGEST_PICTURE) > size) [size, rows] = [Math.min(fits, LARGEST_PICTURE), tried];
    }
    const pitch = size + extraAcross + GAP;
    return { size, caption, rows, stride, pitch, depth: rows * pitch + GAP };
  }
  const withCaptions = best(CAPTION);
  return captioned && withCaptions.size >= 50 ? withCaptions : best(0);
}

export interface Card {
  node: number;
  box: Box;
  /** Path data for the line from its leaf. */
  thread: string;
}

/** They start at the pixel `near`, across the track. A collapsed branch has one, at its middle. */
export function cardsOf({ layout, track }: PlacedTree, shelf: Shelf, near: number): Card[] {
  const { size, caption, rows, stride, pitch } = shelf;
  const [length] = turned(track, size, size + caption);
  return range(stride * Math.ceil(track.first / stride), track.last, stride)
    .filter((slot) => isInView(track, slot + 0.5) && Math.floor(layout.position[track.items[slot]]) === slot)
    .map((slot) => {
      const [along, across] = [track.along(slot + 0.5), near + GAP + ((slot / stride) % rows) * pitch];
      const [x, y] = turned(track, along - length / 2, across);
      const thread = through(turned(track, along, near), turned(track, along, across));
      return { node: track.items[slot], box: { x, y, width: size, height: size + caption }, thread };
    });
}

interface CardsProps {
  cards: Card[];
  layout: TreeLayout;
  side: Side;
  picture(point: number): string | undefined;
}

export function Cards({ cards, layout, side, picture }: CardsProps) {
  const colour = (node: number) => side.branchColour?.(node) ?? MUTED;
  const isFaded = (node: number) => side.selected && !side.selected[node];
  function card({ node, box }: Card) {
    const [width, height] = [rounded(box.width), rounded(box.height)];
    const address = picture(leavesOf(layout, node)[layout.size[node] >> 1]);
    const isHit = side.matched?.[node];
    const border = { stroke: isHit ? "var(--ink)" : colour(node), "stroke-width": isHit ? 3 : 1.3 };
    const size = width > 80 ? 10.5 : 9;
    const caption = height > width && fitText(side.name(node), width - 4, size);
    return (
      <g key={node} transform={at(box.x, box.y)} opacity={isFaded(node) ? 0.3 : undefined}>
        {/* Pictures are mostly made for a white page, so the card is white in both colour schemes. */}
        <rect width={width} height={height} rx={Math.min(5, width / 10)} fill="white" {...border} />
        <image x={2} y={2} width={width - 4} height={width - 4} href={address} />
        <Text text={caption} x={width / 2} y={height - 4.5} size={size} fill="#22252a" />
      </g>
    );
  }
  return (
    <>
      {cards.map(({ node, thread }) => (
        <path d={thread} stroke={colour(node)} stroke-opacity={isFaded(node) ? 0.1 : 0.4} />
      ))}
      <g class="cards" text-anchor="middle">
        {cards.map(card)}
      </g>
    </>
  );
}
