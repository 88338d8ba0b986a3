// The names along a track: to the right of one that runs down, and below one that runs across.
import { select } from "d3";
import { FONT_SIZE, fitText, type Group, rounded, textWidth } from "./marks";
import { type Track, turned } from "./track";
import type { Span } from "./viewport";

/** The narrowest slot that can have its own label. */
export const LEAST_LABEL_STEP = 8;
const LINE = 13;
const MOST_LINES = 3;

export interface Label {
  /** In slots. */
  position: number;
  text: string;
  strong?: boolean;
  faded?: boolean;
}

/** The widest of up to a few hundred names, evenly spread. */
export function widestName(count: number, name: (index: number) => string): number {
  let widest = 0;
  for (let index = count - 1; index >= 0; index -= Math.ceil(count / 300)) {
    widest = Math.max(widest, textWidth(name(index)));
  }
  return Math.ceil(widest);
}

/** Labels below a track are level if they fit or can wrap, slanted if far enough apart, or else upright. */
function angleOf({ direction, step }: Track, widest: number): number {
  return direction === "y" || step >= Math.min(widest + 8, 90) ? 0 : step >= 18 ? 55 : 90;
}

function sizeOf({ step }: Track): number {
  return step < LEAST_LABEL_STEP ? FONT_SIZE : Math.min(FONT_SIZE, Math.round(2 * step) / 2);
}

/** How much room across the track these labels want, up to `most`. */
export function labelRoom(track: Track, widest: number, most: number): number {
  const length = (1.08 * widest * sizeOf(track)) / FONT_SIZE;
  const angle = (angleOf(track, widest) * Math.PI) / 180;
  const lines =
    widest + 8 <= track.step ? 1 : Math.min(MOST_LINES, Math.ceil((1.15 * length) / (track.step - 8)));
  const room = track.direction === "y" ? length : angle ? length * Math.sin(angle) + 8 : lines * LINE;
  return Math.ceil(Math.min(most, room + 6));
}

/** Breaks `text` between words. The last line takes whatever is left. */
export function wrapped(text: string, width: number, mostLines: number): string[] {
  const [first, ...words] = text.slice(0, 1000).split(" ");
  const lines = [first];
  for (const word of words) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length < mostLines && textWidth(longer) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => fitText(line, width));
}

/** Writes `labels` between two places across the track. */
export function drawLabels(parent: Group, track: Track, [near, far]: Span, widest: number, labels: Label[]) {
  const angle = angleOf(track, widest);
  const size = sizeOf(track);
  const level = track.direction === "x" && !angle;
  const [sin, cos] = [Math.sin, Math.cos].map((part) => part((angle * Math.PI) / 180));
  const depth = far - near - 4;
  const texts = parent
    .attr("font-size", size)
    .attr("text-anchor", level ? "middle" : angle ? "end" : "start")
    .selectAll("text")
    .data(
      labels.filter(
        ({ position }) => track.along(position) >= track.from && track.along(position) <= track.to,
      ),
    )
    .join("text")
    .attr("transform", ({ position }) => {
      const at = turned(track, track.along(position), near + (level ? 10 : 4)).map(rounded);
      return `translate(${at})${angle ? ` rotate(${-angle})` : ""}`;
    })
    .attr("y", rounded(0.35 * size))
    .attr("font-weight", ({ strong }) => (strong ? 700 : null))
    .attr("fill", ({ strong }) => (strong ? "var(--accent)" : null))
    .attr("opacity", ({ faded }) => (faded ? 0.4 : null));

  if (!level) {
    texts.text(({ text, position, strong }) => {
      const room = angle ? Math.min((depth - 6 * cos) / sin, track.along(position) / cos) : depth;
      return fitText(text, room, strong ? 1.08 * size : size);
    });
    return;
  }
  texts.each(({ text }, index, nodes) => {
    const [first, ...rest] = wrapped(text, track.step - 8, Math.floor(depth / LINE));
    const label = select(nodes[index]).text(first);
    for (const line of rest) label.append("tspan").attr("x", 0).attr("dy", LINE).text(line);
  });
}
