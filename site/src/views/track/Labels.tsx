// The names along a track: to the right of one that runs down, and below one that runs across.
import type { SVGAttributes } from "preact";
import type { Span } from "../parts/geometry";
import { Text } from "../parts/marks";
import { BOLD, FONT_SIZE, fitName, LINE, wrapped } from "../parts/text";
import { isInView, type Track, turned } from "./track";

/** The narrowest slot that can have its own label. */
export const LEAST_LABEL_STEP = 8;
/** The share of a saved figure that names may take. Its page grows for them, unless the user chose its size. */
export const NAMES_ON_PAPER = 0.62;
const MOST_LINES = 3;
const SLANT = 55;

export interface Label {
  /** In slots. */
  position: number;
  text: string;
  strong?: boolean;
  faded?: boolean;
}

/** Labels below a track are level if they fit or can wrap, slanted if there is room for that, or else upright. */
function styleOf({ direction, step, from, lead = from }: Track, widest: number) {
  const isLevel = direction === "y" || step >= widest + 8 || (step >= 90 && widest <= 2 * (step - 8));
  // A slanted label reaches to the left of its slot, where the first has only the margin.
  const canSlant = step >= 18 && widest * Math.cos((SLANT * Math.PI) / 180) <= lead + step / 2;
  const angle = isLevel ? 0 : canSlant ? SLANT : 90;
  const size = step < LEAST_LABEL_STEP ? FONT_SIZE : Math.min(FONT_SIZE, Math.round(2 * step) / 2);
  return { angle, size, sin: Math.sin((angle * Math.PI) / 180), cos: Math.cos((angle * Math.PI) / 180) };
}

/** How much room across the track these labels want, up to `most`. */
export function labelRoom(track: Track, widest: number, most: number): number {
  const { angle, size, sin } = styleOf(track, widest);
  const length = (BOLD * widest * size) / FONT_SIZE;
  const lines =
    widest + 8 <= track.step ? 1 : Math.min(MOST_LINES, Math.ceil((1.15 * length) / (track.step - 8)));
  const room = track.direction === "y" ? length : angle ? length * sin + 8 : lines * LINE;
  return Math.ceil(Math.min(most, room + 6));
}

interface LabelsProps extends SVGAttributes<SVGGElement> {
  track: Track;
  across: Span;
  widest: number;
  labels: Label[];
}

export function Labels({ track, across: [near, far], widest, labels, ...group }: LabelsProps) {
  const { angle, size, sin, cos } = styleOf(track, widest);
  const wraps = track.direction === "x" && !angle;
  const depth = far - near - 4;
  function linesOf({ text, position, strong }: Label): string[] {
    if (wraps) return wrapped(text, track.step - 8, Math.floor(depth / LINE));
    const room = angle ? Math.min((depth - 6 * cos) / sin, track.along(position) / cos) : depth;
    return [fitName(text, room, strong ? BOLD * size : size)];
  }
  function written(label: Label) {
    const [x, y] = turned(track, track.along(label.position), near + (wraps ? 10 : 4));
    const look = {
      opacity: label.faded ? 0.4 : undefined,
      ...(label.strong && { bold: true, fill: "var(--accent)" }),
    };
    return <Text text={linesOf(label)} x={x} y={y} angle={-angle} dy="0.35em" {...look} />;
  }
  return (
    <g {...group} font-size={size} text-anchor={wraps ? "middle" : angle ? "end" : "start"}>
      {labels.filter(({ position }) => isInView(track, position)).map(written)}
    </g>
  );
}
