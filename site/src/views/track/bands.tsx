// Colours and marks that run beside a track: the clusters, strips of other columns, and flags on single items.
import { groups } from "d3";
import type { ColumnColouring } from "../colouring";
import { inkOn, symbolPath } from "../palette";
import { at, boxPath, clamp, middleOf } from "../parts/geometry";
import { MUTED } from "../parts/marks";
import { fitText, textWidth } from "../parts/text";
import type { Side } from "./side";
import { angleAlong, boxOf, flaggedSlots, isInView, type Run, runsOf, type Track, turned } from "./track";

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
    const box = boxOf(track, [near, near + BAND], slots);
    const [room] = turned(track, box.width, box.height);
    const text = room >= 9 && clusters.names(value).find((text) => 1.1 * textWidth(text, SIZE) + 3 <= room);
    if (!text) return null;
    return (
      <text transform={at(...middleOf(box), angleAlong(track))} y={3.6} fill={inkOn(clusters.colour(value))}>
        {text}
      </text>
    );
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
    const transform = at(...turned(track, track.to + 4, start + STRIP - 4), angleAlong(track));
    return (
      <g class="strip" text-anchor={track.direction === "y" ? "end" : "start"}>
        {filled({ track, near: start }, STRIP - 2, runs, (code) => palette[code] ?? "none")}
        <text transform={transform} font-size={SIZE} fill={MUTED}>
          {fitText(key.title ?? "", edge - track.to - 4, SIZE)}
        </text>
      </g>
    );
  });
}

/** Hollow dots at doubtful rows, and small triangles that point back across the track at search hits. */
export function Flags({ track, near, side }: Placed & { side: Side }) {
  const dot = symbolPath(0, Math.PI * clamp(track.step / 2 - 0.6, 2, 3) ** 2);
  const placed = (slot: number) => at(...turned(track, track.along(slot + 0.5), near), angleAlong(track));
  const marks = (flags: Uint8Array | undefined, apart: number, shape: string) =>
    flaggedSlots(track, flags, apart).map(
      (slot) => isInView(track, slot + 0.5) && <path d={shape} transform={placed(slot)} />,
    );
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
