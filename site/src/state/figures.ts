// The figures that a result can be shown as. Python decides which of them suit it: see analysis/figures/.
import type { Analysis, Display, Figures } from "../protocol";
import { Dendrogram } from "../views/Dendrogram";
import { Describe } from "../views/Describe";
import { Heatmap } from "../views/Heatmap";
import { Lines } from "../views/Lines";
import { Scatter } from "../views/Scatter";

/** Each View takes the engine's `answer`, beside what every figure is given. */
export const FIGURES = {
  dendrogram: { title: "Dendrogram", View: Dendrogram },
  scatter: { title: "Scatter", View: Scatter },
  map: { title: "Map", View: Scatter },
  lines: { title: "Lines", View: Lines },
  heatmap: { title: "Heatmap", View: Heatmap },
  describe: { title: "Describe", View: Describe },
};

export type FigureKind = keyof typeof FIGURES;

/** A kind of figure, with its answer from `results.figure`. */
export type Drawing = { [Kind in FigureKind]: { kind: Kind; answer: Figures[Kind] } }[FigureKind];

export const drawingOf = (kind: string, answer: unknown) => ({ kind, answer }) as Drawing;

/** The figures that a result has, in the order of their buttons. */
export function figuresOf({ figures }: Analysis): FigureKind[] {
  return (Object.keys(FIGURES) as FigureKind[]).filter((kind) => figures.includes(kind));
}

/** The figure that the user chose, if the result has it, or else the one that Python puts first. */
export function figureKind(analysis: Analysis, { figure }: Display): FigureKind {
  return figuresOf(analysis).find((kind) => kind === figure) ?? (analysis.figures[0] as FigureKind);
}
