// The figures that a result can be shown as. Python decides which of them suit it: see analysis/figures/.
import type { Analysis, Display, Figures } from "../protocol";
import { Dendrogram } from "../views/Dendrogram";
import { Describe } from "../views/Describe";
import { Heatmap } from "../views/Heatmap";
import { Lines } from "../views/Lines";
import { Scatter } from "../views/Scatter";

/** `props` turns the engine's answer into what the View takes, beside what every figure is given. */
export const FIGURES = {
  dendrogram: { title: "Dendrogram", View: Dendrogram, props: (strips: Figures["dendrogram"]) => strips },
  scatter: { title: "Scatter", View: Scatter, props: (scatter: Figures["scatter"]) => ({ scatter }) },
  map: { title: "Map", View: Scatter, props: (scatter: Figures["map"]) => ({ scatter }) },
  lines: { title: "Lines", View: Lines, props: (lines: Figures["lines"]) => ({ lines }) },
  heatmap: { title: "Heatmap", View: Heatmap, props: (heatmap: Figures["heatmap"]) => ({ heatmap }) },
  describe: {
    title: "Describe",
    View: Describe,
    props: (description: Figures["describe"]) => ({ description }),
  },
};

export type FigureKind = keyof typeof FIGURES;

/** A kind of figure, with what it asked for. `notes` go under the figure. */
export type Drawing = {
  [Kind in FigureKind]: { kind: Kind; notes: string[] } & ReturnType<(typeof FIGURES)[Kind]["props"]>;
}[FigureKind];

/** `answer` is from `results.figure`. */
export function drawingOf(kind: FigureKind, answer: unknown): Drawing {
  const { notes } = answer as Figures[FigureKind];
  return { kind, notes, ...FIGURES[kind].props(answer as never) } as Drawing;
}

/** The figures that a result has, in the order of their buttons. */
export function figuresOf({ figures }: Analysis): FigureKind[] {
  return (Object.keys(FIGURES) as FigureKind[]).filter((kind) => figures.includes(kind));
}

/** The figure that the user chose, if the result has it, or else the one that Python puts first. */
export function figureKind(analysis: Analysis, { figure }: Display): FigureKind {
  return figuresOf(analysis).find((kind) => kind === figure) ?? (analysis.figures[0] as FigureKind);
}
