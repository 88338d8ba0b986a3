// Every colour that stands for data. None depends on the colour scheme, so a cluster looks the same
// on a light page, a dark page and paper.
import {
  hcl,
  type SymbolType,
  symbol,
  symbolCircle,
  symbolCross,
  symbolDiamond,
  symbolSquare,
  symbolStar,
  symbolTriangle,
  symbolWye,
} from "d3";

// After Okabe and Ito's and Tol's sets, moved to middle lightness to stand out on both backgrounds.
const CLUSTERS = [
  "#3274c8",
  "#e6930f",
  "#14a07c",
  "#c8452c",
  "#a98be8",
  "#4fbbdd",
  "#a8437f",
  "#8a7a1c",
  "#ef8fa6",
  "#5b7480",
];
const LEVELS = ["#8a56c2", "#c9ab1e", "#35b3b8", "#cf4f6c", "#4c7d2b", "#8fa8ee", "#96603a", "#f0905f"];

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

/** A cell or a point with no value. */
export const BLANK = "#9a9a9a";

/** `index` is a `Cluster.colour`. */
export function clusterColour(index: number): string {
  return clusterColours[index % DISTINCT_COLOURS];
}

/** A level of a column. These differ from the clusters' colours, so that neither is taken for the other. */
export function levelColour(index: number): string {
  return levelColours[index % DISTINCT_COLOURS];
}

/** The second cue. `index` is a `Cluster.colour`. */
export function clusterSymbol(index: number): SymbolType {
  return SYMBOLS[index % SYMBOLS.length];
}

/** The cluster's shape as path data around the origin, with `area` in square pixels. */
export function symbolPath(index: number, area: number): string {
  return symbol(clusterSymbol(index), area)() ?? "";
}

/** Black or white, whichever reads better on `background`. */
export function inkOn(background: string): string {
  return hcl(background).l > 54 ? "#111111" : "#ffffff";
}
