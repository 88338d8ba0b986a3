// Pictures at the leaves. They are staggered over several rows, so each can be several slots wide.
import { select } from "d3";
import { type Box, contains, fitText, type Group, layer, place, rounded } from "../parts/marks";
import { type Track, turned } from "../parts/track";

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

export interface Card {
  slot: number;
  node: number;
  box: Box;
}

export interface CardLook {
  address: string | undefined;
  caption: string;
  colour: string;
  faded: boolean;
  strong: boolean;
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

/** `shows` says whether a slot gets a card. They start at the pixel `near`, across the track. */
export function cardsOf(track: Track, shelf: Shelf, near: number, shows: (slot: number) => boolean): Card[] {
  const { size, caption, rows, stride, pitch } = shelf;
  const [length] = turned(track, size, size + caption);
  const cards: Card[] = [];
  for (let index = Math.ceil(track.first / stride); index * stride < track.last; index++) {
    const slot = index * stride;
    const along = track.along(slot + 0.5);
    if (along < track.from || along > track.to || !shows(slot)) continue;
    const [left, top] = turned(track, along - length / 2, near + GAP + (index % rows) * pitch);
    cards.push({ slot, node: track.items[slot], box: { left, top, width: size, height: size + caption } });
  }
  return cards;
}

export function cardAt(cards: Card[], x: number, y: number): Card | undefined {
  return cards.find(({ box }) => contains(box, x, y));
}

export function drawCards(
  parent: Group,
  track: Track,
  near: number,
  cards: Card[],
  lookOf: (node: number) => CardLook,
) {
  const looks = cards.map((card) => ({ ...card, ...lookOf(card.node) }));
  layer(parent, "threads")
    .selectAll("path")
    .data(looks)
    .join("path")
    .attr("d", ({ slot, box }) => {
      const along = rounded(track.along(slot + 0.5));
      return `M${turned(track, along, rounded(near))}L${turned(track, along, rounded(turned(track, box.left, box.top)[1]))}`;
    })
    .attr("stroke", ({ colour }) => colour)
    .attr("stroke-opacity", ({ faded }) => (faded ? 0.1 : 0.4));
  layer(parent, "cards")
    .attr("text-anchor", "middle")
    .selectChildren<SVGGElement, Card>("g")
    .data(looks, ({ node }) => node)
    .join("g")
    .attr("transform", ({ box }) => `translate(${rounded(box.left)},${rounded(box.top)})`)
    .attr("opacity", ({ faded }) => (faded ? 0.3 : null))
    .each(({ box, address, caption, colour, strong }, index, nodes) => {
      const card = select(nodes[index]);
      const [width, height] = [rounded(box.width), rounded(box.height)];
      // Pictures are mostly made for a white page, so the card is white in both colour schemes.
      layer(card, "card", "rect")
        .call(place, { left: 0, top: 0, width, height })
        .attr("rx", rounded(Math.min(5, width / 10)))
        .attr("fill", "#ffffff")
        .attr("stroke", strong ? "var(--ink)" : colour)
        .attr("stroke-width", strong ? 3 : 1.3);
      const image = layer(card, "picture", "image").call(place, {
        left: 2,
        top: 2,
        width: width - 4,
        height: width - 4,
      });
      if (image.attr("href") !== (address ?? null)) image.attr("href", address ?? null);
      const size = width > 80 ? 10.5 : 9;
      layer(card, "caption", "text")
        .attr("x", width / 2)
        .attr("y", height - 4.5)
        .attr("font-size", size)
        .attr("fill", "#22252a")
        .text(height > width ? fitText(caption, width - 4, size) : "");
    });
}
