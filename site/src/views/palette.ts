// Every colour that stands for data. None depends on the colour scheme, so a cluster looks the same
// on a light page, a dark page and paper.
import {
  hcl,
  symbol,
  symbolCircle,
  symbolCross,
  symbolDiamond,
  symbolSquare,
  symbolStar,
  symbolTriangle,
  symbolWye,
} from "d3";

// Tuned to stay apart under protanopia, deuteranopia and tritanopia, the earliest most of all, and kept
// to middle lightness to stand out on both backgrounds.
const CLUSTERS = [
  "#3a66cb",
  "#eb9213",
  "#2c9e8d",
  "#b83923",
  "#a188ea",
  "#62bee2",
  "#9e3f89",
  "#988417",
  "#dfa2ac",
  "#6b7864",
];
const LEVELS = ["#9057c6", "#caaf0b", "#17b0b8", "#d75b6c", "#538305", "#a0aaf5", "#80564a", "#e68f77"];

/** Seven shapes against ten colours, so that no pairing comes twice. */
const SYMBOLS = [
  symbolCircle,
  symbolSquare,
  symbolTriangle,
  symbolDiamond,
  symbolCross,
  symbolWye,
  symbolStar,
];

export const DISTINCT_COLOURS = 200;
const GOLDEN_ANGLE = 137.508;

/** The chosen colours, then hues a golden angle apart at three lightnesses. */
function extended(chosen: string[], firstHue: number): string[] {
  return Array.from(
    { length: DISTINCT_COLOURS },
    (_, index) =>
      chosen[index] ?? hcl(firstHue + index * GOLDEN_ANGLE, 48, 48 + 11 * (index % 3)).formatHex(),
  );
}

const clusterColours = extended(CLUSTERS, 180);
const levelColours = extended(LEVELS, 60);

/** A cell or a point with no value, and noise. */
export const BLANK = "#9a9a9a";

/** A cluster's index in the palette. Noise keeps its -1. */
export function paletteIndex({ colours }: { colours: Int32Array }, cluster: number): number {
  return cluster < 0 ? -1 : colours[cluster];
}

/** `index` is a `paletteIndex`. */
export function clusterColour(index: number): string {
  return index < 0 ? BLANK : clusterColours[index % DISTINCT_COLOURS];
}

/** A level of a column. These differ from the clusters' colours, so that neither is taken for the other. */
export function levelColour(index: number): string {
  return levelColours[index % DISTINCT_COLOURS];
}

/** The second cue: the shape for a `paletteIndex`, as path data around the origin. `area` is in square pixels. */
export function symbolPath(index: number, area: number): string {
  return (index < 0 ? symbol(symbolCircle, area / 3) : symbol(SYMBOLS[index % SYMBOLS.length], area))() ?? "";
}

/** Black or white, whichever reads better on `background`. */
export function inkOn(background: string): string {
  return hcl(background).l > 54 ? "#111111" : "#ffffff";
}
