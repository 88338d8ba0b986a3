// The names along a track: to the right of one that runs down, and below one that runs across.
import { select } from "d3";
import { FONT_SIZE, fitText, type Group, rounded, textWidth } from "./marks";
import { type Track, turned } from "./track";
import type { Span } from "./viewport";

/** The narrowest slot that can have its own label. */
export const LEAST_LABEL_STEP = 8;
/** The share of a saved figure that names may take. Its page grows for them, unless the user chose its size. */
export const NAMES_ON_PAPER = 0.62;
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
  for (let index = count - 1; index >= 0; index -= Math.ceil(count / 500)) {
    widest = Math.max(widest, textWidth(name(index)));
  }
  return Math.ceil(widest);
}

const SLANT = 55;

/** Labels below a track are level if they fit or can wrap, slanted if there is room for that, or else upright. */
function angleOf({ direction, step, from }: Track, widest: number): number {
  if (direction === "y" || step >= widest + 8 || (step >= 90 && widest <= 2 * (step - 8))) return 0;
  // A slanted label reaches to the left of its slot, where the first has only the margin.
  return step >= 18 && widest * Math.cos((SLANT * Math.PI) / 180) <= from + step / 2 ? SLANT : 90;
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

/** Breaks `text` after a space or, as in sample_A-1, a mark. The last line takes whatever is left. */
export function wrapped(text: string, width: number, mostLines: number): string[] {
  const parts = (word: string) =>
    (textWidth(word.trim()) > width ? word.match(/[^_./-]*[_./-]*/g) : null) ?? [word];
  const [first = "", ...words] = (text.slice(0, 1000).match(/\S+\s*/g) ?? []).flatMap(parts);
  const lines = [first];
  for (const word of words) {
    const longer = lines.at(-1) + word;
    if (word && lines.length < mostLines && textWidth(longer.trim()) > width) lines.push(word);
    else lines[lines.length - 1] = longer;
  }
  return lines.map((line) => fitName(line.trim(), width));
}

/** Cuts out the middle of a name that is too wide, since the names of replicates differ at the end. */
function fitName(text: string, width: number, size = FONT_SIZE): string {
  if (textWidth(text, size) <= width + 0.5) return text;
  const letters = Array.from(text.slice(-100));
  const ending = letters.slice(-Math.floor((0.4 * width) / (0.6 * size)) || letters.length).join("");
  const opening = fitText(text, width - textWidth(ending, size), size);
  return opening && opening + ending;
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
      return fitName(text, room, strong ? 1.08 * size : size);
    });
    return;
  }
  texts.each(({ text }, index, nodes) => {
    const [first, ...rest] = wrapped(text, track.step - 8, Math.floor(depth / LINE));
    const label = select(nodes[index]).text(first);
    for (const line of rest) label.append("tspan").attr("x", 0).attr("dy", LINE).text(line);
  });
}
