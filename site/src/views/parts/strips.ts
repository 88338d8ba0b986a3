// Annotation strips: a band of colour along a track for each of a few columns.
import { interpolateGreens, interpolateOranges, interpolatePurples, select } from "d3";
import type { Shading } from "../../protocol";
import { type ColumnColouring, colourByColumn } from "../colouring";
import { fitText, type Group, layer, textWidth } from "./marks";
import { drawRuns, runsOf, type Track, turned } from "./track";

export const STRIP = 13;
const RAMPS = [interpolateGreens, interpolatePurples, interpolateOranges];

/** No two strips share a colour, as far as the palette goes. */
export function colourStrips(shadings: Shading[], firstLevel = 0): ColumnColouring[] {
  let [levels, ramps] = [firstLevel, 0];
  return shadings.map((shading) => {
    const ramp = RAMPS[ramps % RAMPS.length];
    const strip = colourByColumn(shading, levels, (fraction) => ramp(0.1 + 0.8 * fraction));
    if (shading.kind === "category") levels += shading.levels.length;
    else ramps++;
    return strip;
  });
}

/** How much room past a track's end the strips' names want. */
export function stripNameRoom(strips: ColumnColouring[]): number {
  return Math.max(0, ...strips.map(({ key }) => textWidth(key.title ?? "", 10) + 8));
}

/** Each strip, with its name in the `room` past the track's end. */
export function drawStrips(
  parent: Group,
  track: Track,
  start: number,
  strips: ColumnColouring[],
  room: number,
): void {
  parent
    .selectChildren("g")
    .data(strips)
    .join("g")
    .each(({ codes, palette, key }, index, nodes) => {
      const strip = select(nodes[index]);
      const near = start + index * STRIP;
      // A collapsed branch has no one value, and leaves a gap.
      const runs = runsOf(track, (item) => codes[item] ?? -1);
      drawRuns(strip, track, [near, near + STRIP - 2], runs, (code) => palette[code] ?? "none");
      const at = turned(track, track.to + 4, near + STRIP - 4);
      layer(strip, "name", "text")
        .attr("transform", `translate(${at})${track.direction === "y" ? " rotate(-90)" : ""}`)
        .attr("text-anchor", track.direction === "y" ? "end" : "start")
        .attr("font-size", 10)
        .attr("fill", "var(--muted)")
        .text(fitText(key.title ?? "", room - 4, 10));
    });
}
