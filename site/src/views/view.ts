// A figure is a component: a function of its props and its size, which never calls the engine.
import type { Ref } from "preact";
import type { Analysis, Display } from "../protocol";

/** In pixels. What is left open follows the figure's contents. */
export interface PageSize {
  width?: number;
  height?: number;
  title?: string;
}

/** Draws a figure on paper. */
export type ToSvg = (page: PageSize) => SVGSVGElement;

/** One flag a point, or null when nothing is selected. */
export type Selection = Uint8Array | null;

/** What every figure of a result is given. */
export interface ResultProps {
  analysis: Analysis;
  display: Display;
  onDisplay(change: Display): void;
  /** The user's names for the clusters. Read with `clusterName`. */
  names: readonly string[];
  selection: Selection;
  onSelect(selection: Selection): void;
  /** Without it, the tree's cut cannot be moved. */
  onCut?(height: number): void;
  /** One flag a point, set where resampling often put it in another cluster. */
  doubtful?: Uint8Array | null;
  /** One number a merge of the tree, from 0 to 1; NaN if unknown. */
  support?: Float64Array | null;
  /** Search hits among the points and the columns. They are marked, and the first is brought into view. */
  matches?: Int32Array | null;
  columnMatches?: readonly string[];
  /** A point's picture, as an address that may be loaded. */
  picture?: ((point: number) => string | undefined) | null;
  /** Receives the way to save the figure as it stands. */
  toSvg?: Ref<ToSvg>;
}
