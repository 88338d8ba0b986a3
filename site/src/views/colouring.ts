// Turns a column, or the clusters, into a colour for each item and a key for the legend.
import {
  interpolateGreens,
  interpolateOranges,
  interpolatePurples,
  interpolateViridis,
  quantize,
  range,
  rgb,
} from "d3";
import type { Analysis, Shading } from "../protocol";
import { type Key, MOST_ENTRIES } from "./frame/Legend";
import { extentOf, formatValue } from "./numbers";
import { BLANK, clusterColour, DISTINCT_COLOURS, levelColour } from "./palette";

export interface Colouring {
  /** Each item's index in `palette`. */
  codes: Uint8Array;
  palette: string[];
}

export interface ColumnColouring extends Colouring {
  key: Key;
  /** "species: setosa". */
  describe(item: number): string;
}

const BLANK_CODE = 255;
const STRIP_RAMPS = [interpolateGreens, interpolatePurples, interpolateOranges];

/** Viridis without its ends, which vanish on a dark page and on a light one. */
const visibleViridis = (fraction: number) => interpolateViridis(0.16 + 0.78 * fraction);

/** `indices` are in a palette, or -1 for a blank. */
function byIndex(indices: Int32Array, colour: (index: number) => string): Colouring {
  const codes = new Uint8Array(indices.length);
  for (let item = 0; item < codes.length; item++)
    codes[item] = indices[item] < 0 ? BLANK_CODE : indices[item] % DISTINCT_COLOURS;
  return { codes, palette: [...range(BLANK_CODE).map(colour), BLANK] };
}

export function colourByCluster({ labels, clusters }: Analysis): Colouring {
  return byIndex(
    labels.map((label) => (label < 0 ? -1 : clusters.colours[label])),
    clusterColour,
  );
}

export function levelKey(levels: string[], hasBlank: boolean, firstLevel = 0): Key {
  const entries = levels
    .slice(0, MOST_ENTRIES)
    .map((label, at) => ({ label, colour: levelColour(firstLevel + at) }));
  const blank = hasBlank ? [{ label: "blank", colour: BLANK }] : [];
  return { entries: [...entries, ...blank], more: levels.length - entries.length };
}

/** Columns shown together are told apart by `firstLevel`, a shift in the palette, or by their `ramp`. */
export function colourByColumn(shading: Shading, firstLevel = 0, ramp = visibleViridis): ColumnColouring {
  const title = shading.name;
  if (shading.kind === "category") {
    const { levels, codes } = shading;
    return {
      ...byIndex(codes, (level) => levelColour(firstLevel + level)),
      key: { title, ...levelKey(levels, codes.includes(-1), firstLevel) },
      describe: (item) => `${title}: ${levels[codes[item]] ?? "blank"}`,
    };
  }
  const { values } = shading;
  const [low, high] = extentOf(values);
  const codes = new Uint8Array(values.length);
  const steps = (BLANK_CODE - 1) / (high - low || 1);
  for (let item = 0; item < codes.length; item++)
    codes[item] = Number.isNaN(values[item]) ? BLANK_CODE : (values[item] - low) * steps + 0.5;
  const key = { title, ...levelKey([], codes.includes(BLANK_CODE)) };
  return {
    codes,
    palette: [...quantize(ramp, BLANK_CODE), BLANK],
    key: low <= high ? { ...key, ramp: { colour: ramp, domain: [low, high] } } : key,
    describe: (item) => `${title}: ${formatValue(values[item])}`,
  };
}

/** No two strips share a colour, as far as the palette goes. */
export function colourStrips(shadings: Shading[], firstLevel = 0): ColumnColouring[] {
  let [levels, ramps] = [firstLevel, 0];
  return shadings.map((shading) => {
    const ramp = STRIP_RAMPS[ramps % STRIP_RAMPS.length];
    const strip = colourByColumn(shading, levels, (fraction) => ramp(0.1 + 0.8 * fraction));
    if (shading.kind === "category") levels += shading.levels.length;
    else ramps++;
    return strip;
  });
}

/** Opaque pixels as an ImageData holds them, read as one little-endian number each. */
export function packed(palette: string[]): Uint32Array {
  return Uint32Array.from(palette, (colour) => {
    const { r, g, b } = rgb(colour);
    return (255 << 24) | (b << 16) | (g << 8) | r;
  });
}
