// The figures that a result can be shown as. Python decides which of them suit it: see analysis/figures/.
import type { Analysis, Display, Figures } from "../protocol";
import { type DendrogramProps, mountDendrogram } from "../views/dendrogram";
import { mountDescribe } from "../views/describe";
import type { DescribeProps } from "../views/describe/props";
import { type HeatmapProps, mountHeatmap } from "../views/heatmap";
import { mountLines } from "../views/lines";
import { mountScatter } from "../views/scatter";
import type { Mount, SavableView } from "../views/view";

/** What every figure is offered, beside what it asked for. */
export type FigureProps = DendrogramProps &
  Omit<HeatmapProps, "heatmap"> &
  Omit<DescribeProps, "description">;

interface Figure<Answer, Asked> {
  title: string;
  props(answer: Answer): Asked;
  mount: NoInfer<Mount<FigureProps & Asked, SavableView<FigureProps & Asked>>>;
}

const figure = <Answer, Asked>(entry: Figure<Answer, Asked>) => entry;

export const FIGURES = {
  dendrogram: figure({
    title: "Dendrogram",
    props: ({ strips, choices }: Figures["dendrogram"]) => ({ strips, choices }),
    mount: mountDendrogram,
  }),
  scatter: figure({
    title: "Scatter",
    props: (scatter: Figures["scatter"]) => ({ scatter }),
    mount: mountScatter,
  }),
  map: figure({
    title: "Map",
    props: (scatter: Figures["map"]) => ({ scatter }),
    mount: (root) => mountScatter(root, "map"),
  }),
  lines: figure({
    title: "Lines",
    props: (lines: Figures["lines"]) => ({ lines }),
    mount: mountLines,
  }),
  heatmap: figure({
    title: "Heatmap",
    props: (heatmap: Figures["heatmap"]) => ({ heatmap }),
    mount: mountHeatmap,
  }),
  describe: figure({
    title: "Describe",
    props: (description: Figures["describe"]) => ({ description }),
    mount: mountDescribe,
  }),
};

export type FigureKind = keyof typeof FIGURES;

/** A kind of figure, with what it asked for. `notes` go under the figure. */
export type Drawing = {
  [Kind in FigureKind]: { kind: Kind; notes: string[] } & ReturnType<(typeof FIGURES)[Kind]["props"]>;
}[FigureKind];

/** `answer` is from `results.figure`. */
export function drawingOf(kind: FigureKind, answer: unknown): Drawing {
  return {
    kind,
    notes: (answer as Figures[FigureKind]).notes,
    ...FIGURES[kind].props(answer as never),
  } as Drawing;
}

/** The figures that a result has, in the order of their buttons. */
export function figuresOf({ figures }: Analysis): FigureKind[] {
  return (Object.keys(FIGURES) as FigureKind[]).filter((kind) => figures.includes(kind));
}

/** The figure that the user chose, if the result has it, or else the one that Python puts first. */
export function figureKind(analysis: Analysis, { figure }: Display): FigureKind {
  return figuresOf(analysis).find((kind) => kind === figure) ?? (analysis.figures[0] as FigureKind);
}
