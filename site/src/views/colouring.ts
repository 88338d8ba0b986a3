// Turns a column, or the clusters, into a colour for each item and a key for the legend.
import { interpolateViridis, quantize, rgb } from "d3";
import type { Analysis, Shading } from "../protocol";
import { formatValue } from "./numbers";
import { BLANK, clusterColour, DISTINCT_COLOURS, levelColour } from "./palette";
import { type Key, MOST_ENTRIES } from "./parts/legend";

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
const BLANK_ENTRY = { label: "blank", colour: BLANK };

/** Viridis without its ends, which vanish on a dark page and on a light one. */
const visibleViridis = (fraction: number) => interpolateViridis(0.16 + 0.78 * fraction);

export function colourByCluster({ labels, clusters }: Analysis): Colouring {
  const codes = new Uint8Array(labels.length);
  for (let point = 0; point < codes.length; point++)
    codes[point] = labels[point] < 0 ? BLANK_CODE : clusters.colours[labels[point]] % DISTINCT_COLOURS;
  return {
    codes,
    palette: [...Array.from({ length: BLANK_CODE }, (_, index) => clusterColour(index)), BLANK],
  };
}

/** Columns shown together are told apart by `firstLevel`, a shift in the palette, or by their `ramp`. */
export function colourByColumn(shading: Shading, firstLevel = 0, ramp = visibleViridis): ColumnColouring {
  const title = shading.name;
  if (shading.kind === "number") {
    const { values } = shading;
    let [low, high] = [Infinity, -Infinity];
    for (let item = 0; item < values.length; item++) {
      if (values[item] < low) low = values[item];
      if (values[item] > high) high = values[item];
    }
    const codes = new Uint8Array(values.length);
    const steps = (BLANK_CODE - 1) / (high - low || 1);
    for (let item = 0; item < codes.length; item++) {
      codes[item] = Number.isNaN(values[item]) ? BLANK_CODE : (values[item] - low) * steps + 0.5;
    }
    return {
      codes,
      palette: [...quantize(ramp, BLANK_CODE), BLANK],
      key: {
        title,
        ramp: low <= high ? { colour: ramp, domain: [low, high] } : undefined,
        entries: codes.includes(BLANK_CODE) ? [BLANK_ENTRY] : [],
      },
      describe: (item) => `${title}: ${formatValue(values[item])}`,
    };
  }
  const { levels, codes: levelOf } = shading;
  const codes = new Uint8Array(levelOf.length);
  for (let item = 0; item < codes.length; item++) {
    codes[item] = levelOf[item] < 0 ? BLANK_CODE : levelOf[item] % DISTINCT_COLOURS;
  }
  const palette = [
    ...Array.from({ length: BLANK_CODE }, (_, level) => levelColour(firstLevel + level)),
    BLANK,
  ];
  const entries = levels.slice(0, MOST_ENTRIES).map((label, level) => ({ label, colour: palette[level] }));
  return {
    codes,
    palette,
    key: {
      title,
      entries: codes.includes(BLANK_CODE) ? [...entries, BLANK_ENTRY] : entries,
      more: levels.length - entries.length,
    },
    describe: (item) => `${title}: ${levels[levelOf[item]] ?? "blank"}`,
  };
}

/** Opaque pixels as an ImageData holds them, read as one little-endian number each. */
export function packed(palette: string[]): Uint32Array {
  return Uint32Array.from(palette, (colour) => {
    const { r, g, b } = rgb(colour);
    return (255 << 24) | (b << 16) | (g << 8) | r;
  });
}
