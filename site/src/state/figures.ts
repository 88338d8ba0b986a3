// The figures that a result can be shown as. A new one needs its view, and an entry here.
import { type CallOptions, engine } from "../engine/client";
import type { Analysis, Subject } from "../protocol";
import { type DendrogramProps, mountDendrogram } from "../views/dendrogram";
import { mountDescribe } from "../views/describe";
import type { DescribeProps } from "../views/describe/props";
import { type HeatmapProps, mountHeatmap } from "../views/heatmap";
import { mountScatter } from "../views/scatter";
import type { Mount, SavableView } from "../views/view";
import type { Display } from "./fragment";

/** What every figure is offered, beside what it asked for. */
export type FigureProps = DendrogramProps &
  Omit<HeatmapProps, "heatmap"> &
  Omit<DescribeProps, "description">;

interface Figure<Asked> {
  title: string;
  suits?(analysis: Analysis): boolean;
  /** Fetches what the view needs beyond the analysis. `notes` go under the figure. */
  ask(subject: Subject, display: Display, options: CallOptions): Promise<Asked & { notes?: string[] }>;
  mount: NoInfer<Mount<FigureProps & Asked, SavableView<FigureProps & Asked>>>;
}

const figure = <Asked>(entry: Figure<Asked>) => entry;

export const FIGURES = {
  dendrogram: figure({
    title: "Dendrogram",
    suits: ({ tree }) => tree !== null,
    ask: async () => ({}),
    mount: mountDendrogram,
  }),
  scatter: figure({
    title: "Scatter",
    async ask(subject, { axes, colour }, options) {
      const scatter = await engine.call("results.scatter", { ...subject, axes, colour }, options);
      return { scatter, notes: scatter.notes };
    },
    mount: mountScatter,
  }),
  heatmap: figure({
    title: "Heatmap",
    async ask(subject, { strips }, options) {
      const heatmap = await engine.call("heatmap.figure", { ...subject, strips }, options);
      return { heatmap, notes: heatmap.notes };
    },
    mount: mountHeatmap,
  }),
  describe: figure({
    title: "Describe",
    async ask(subject, _, options) {
      const description = await engine.call("describe.figure", subject, options);
      return { description, notes: description.notes };
    },
    mount: mountDescribe,
  }),
};

export type FigureKind = keyof typeof FIGURES;

/** A kind of figure, with what it asked for. */
export type Drawing = {
  [Kind in FigureKind]: { kind: Kind } & Awaited<ReturnType<(typeof FIGURES)[Kind]["ask"]>>;
}[FigureKind];

/** The figures that a result has, the usual one first. */
export function figuresOf(analysis: Analysis): FigureKind[] {
  return (Object.keys(FIGURES) as FigureKind[]).filter((kind) => FIGURES[kind].suits?.(analysis) ?? true);
}
