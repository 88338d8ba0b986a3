// The heatmap's colour scale: one of a few palettes that are safe for colour-blind readers, between two limits.
import {
  interpolateBlues,
  interpolateBrBG,
  interpolateGreys,
  interpolateMagma,
  interpolatePuOr,
  interpolateRdBu,
  interpolateViridis,
  scaleLinear,
} from "d3";
import type { Display, Heatmap } from "../../protocol";
import type { Ramp } from "../frame/Legend";

export const PALETTES = [
  { name: "blue-red", title: "Blue to red", colour: (at: number) => interpolateRdBu(1 - at), diverges: true },
  { name: "purple-orange", title: "Purple to orange", colour: interpolatePuOr, diverges: true },
  { name: "brown-green", title: "Brown to green", colour: interpolateBrBG, diverges: true },
  { name: "viridis", title: "Viridis", colour: interpolateViridis },
  { name: "magma", title: "Magma", colour: interpolateMagma },
  { name: "blues", title: "Blues", colour: interpolateBlues },
  { name: "greys", title: "Greys", colour: interpolateGreys },
];

export function paletteOf({ centred, levels }: Heatmap, { palette }: Display) {
  const named = (wanted?: string) => PALETTES.find(({ name }) => name === wanted);
  // Beside the colours of categories, numbers keep to one hue.
  const usual = centred ? "blue-red" : levels.length ? "blues" : "viridis";
  return named(palette) ?? (named(usual) as (typeof PALETTES)[number]);
}

export function rampOf(heatmap: Heatmap, display: Display): Ramp {
  const { colour, diverges } = paletteOf(heatmap, display);
  const [low, high] = display.limits ?? heatmap.domain;
  if (!diverges || low >= 0 || high <= 0) return { colour, domain: [low, high] };
  // Zero keeps the neutral colour, however lopsided the limits are.
  const shifted = scaleLinear([0, low / (low - high), 1], [0, 0.5, 1]);
  return { colour: (fraction) => colour(shifted(fraction)), domain: [low, high] };
}
