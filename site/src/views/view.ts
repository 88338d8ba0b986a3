import type { Analysis, Display } from "../protocol";

/** A figure: a function of its props and its root's size. It never calls the engine. */
export interface View<Props> {
  update(props: Props): void;
  destroy(): void;
}

/** In pixels, without the legend. What is left open follows the figure's contents. */
export interface PageSize {
  width?: number;
  height?: number;
}

/** A view that can also be saved. */
export interface SavableView<Props> extends View<Props> {
  /** The figure on white, with its axes and legend, needing no style sheet. */
  toSvg(size?: PageSize): SVGSVGElement;
}

export type Mount<Props, V extends View<Props> = View<Props>> = (root: HTMLElement) => V;

/** One flag a point, or null when nothing is selected. */
export type Selection = Uint8Array | null;

/** What every figure of a result is given. */
export interface ResultProps {
  analysis: Analysis;
  display?: Display;
  /** The user's names for the clusters. Read with `clusterName`. */
  names: readonly string[];
  selection: Selection;
  onSelect(selection: Selection): void;
  /** One flag a point, set where resampling often put it in another cluster. */
  doubtful?: Uint8Array | null;
  /** A point's picture, as an address that may be loaded. */
  picture?: ((point: number) => string | undefined) | null;
}

/** What the figures that list the rows one by one are also given. */
export interface RowProps {
  /** Search hits. They are marked, and the first is brought into view. */
  matches?: Int32Array | null;
  /** The nodes of the tree whose children are swapped. Without it, the figure keeps its own. */
  flipped?: readonly number[];
  onFlip?(flipped: readonly number[]): void;
}
