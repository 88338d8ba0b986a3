// Colours and marks that run beside a track: the clusters, strips of other columns, and flags on single items.
import { groups } from "d3";
import type { ColumnColouring } from "../colouring";
import { inkOn, symbolPath } from "../palette";
import { at, boxPath, clamp } from "../parts/geometry";
import { Text } from "../parts/marks";
import { firstThatFits, fitText, textWidth } from "../parts/text";
import type { Side } from "./side";
import { boxOf, flaggedSlots, isInView, lying, type Run, runsOf, type Track } from "./track";

export const BAND = 15;
export const STRIP = 13;
const SIZE = 10;

interface Placed {
  track: Track;
  /** The pixel at which it starts, across the track. */
  near: number;
}

/** With one path a colour. */
function filled({ track, near }: Placed, depth: number, runs: Run[], colour: (value: number) => string) {
  const pathOf = ({ slots }: Run) => boxPath(boxOf(track, [near, near + depth], slots));
  return (
    <g class="colours" shape-rendering="crispEdges">
      {groups(runs, ({ value }) => colour(value)).map(([fill, some]) => (
        <path fill={fill} d={some.map(pathOf).join("")} />
      ))}
    </g>
  );
}

export function Band({ track, near, clusters }: Placed & Required<Pick<Side, "clusters">>) {
  const runs = runsOf(track, clusters.of);
  function label({ slots, value }: Run) {
    const [start, end] = slots.map((slot) => clamp(track.along(slot), track.from, track.to));
    const text = end - start >= 9 && firstThatFits(clusters.names(value), end - start - 3, 1.1 * SIZE);
    const place = lying(track, (start + end) / 2, near + BAND / 2 + 3.6);
    return text && <Text text={text} {...place} fill={inkOn(clusters.colour(value))} />;
  }
  return (
    <g class="band" text-anchor="middle" font-size={SIZE} font-weight={600}>
      {filled({ track, near }, BAND, runs, clusters.colour)}
      {runs.map(label)}
    </g>
  );
}

/** How much room the strips take across their track. */
export const stripDepth = (strips: ColumnColouring[]) => strips.length && STRIP * strips.length + 1;

/** How much room past a track's end the strips' names want. */
export function stripNameRoom(strips: ColumnColouring[]): number {
  return Math.max(0, ...strips.map(({ key }) => textWidth(key.title ?? "", SIZE) + 8));
}

/** Each strip, with its name between the track's end and the pixel `edge`. */
export function Strips({ track, near, strips, edge }: Placed & { strips: ColumnColouring[]; edge: number }) {
  return strips.map(({ codes, palette, key }, index) => {
    const start = near + index * STRIP;
    // A collapsed branch has no one value, and leaves a gap.
    const runs = runsOf(track, (item) => codes[item] ?? -1);
    const name = fitText(key.title ?? "", edge - track.to - 4, SIZE);
    return (
      <g class="strip" text-anchor={track.direction === "y" ? "end" : "start"}>
        {filled({ track, near: start }, STRIP - 2, runs, (code) => palette[code] ?? "none")}
        <Text text={name} {...lying(track, track.to + 4, start + STRIP - 4)} size={SIZE} muted />
      </g>
    );
  });
}

/** Hollow dots at doubtful rows, and small triangles that point back across the track at search hits. */
export function Flags({ track, near, side }: Placed & { side: Side }) {
  const dot = symbolPath(0, Math.PI * clamp(track.step / 2 - 0.6, 2, 3) ** 2);
  const marks = (flags: Uint8Array | undefined, apart: number, shape: string) =>
    flaggedSlots(track, flags, apart).map((slot) => {
      const { x, y, angle } = lying(track, track.along(slot + 0.5), near);
      return isInView(track, slot + 0.5) && <path d={shape} transform={at(x, y, angle)} />;
    });
  return (
    <>
      <g class="doubtful" fill="var(--paper)" stroke="var(--ink)">
        {marks(side.doubted, 3, dot)}
      </g>
      <g class="matches" fill="var(--accent)" stroke="var(--paper)">
        {marks(side.matched, 4, "M0,-4L-4.5,4H4.5Z")}
      </g>
    </>
  );
}
