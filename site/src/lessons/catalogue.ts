import type { ComponentType } from "preact";
import type { Lessons } from "../protocol";
import { Auto, Density } from "./figures/density";
import { Elbow, KMeans, Shapes, Starts } from "./figures/kmeans";
import { Merges, Noise } from "./figures/trees";
import { Linkages, Profiles, Scaling } from "./figures/worked";
import type { FigureProps, Settings } from "./settings";

export type FigureName = keyof Lessons;
export type LessonName = "kmeans" | "trees" | "density";

interface Entry<Name extends FigureName> {
  title: string;
  /** The lesson that it stands in, which goes by the name of its first figure. */
  lesson: LessonName;
  Component: ComponentType<FigureProps<Name>>;
  /** The setting that moves through an answer without changing it: `step` unless given. */
  position?: keyof Settings;
}

export const FIGURES: { [Name in FigureName]: Entry<Name> } = {
  kmeans: { title: "k-means, step by step", lesson: "kmeans", Component: KMeans },
  shapes: { title: "Clusters that are not round", lesson: "kmeans", Component: Shapes },
  starts: { title: "A bad start", lesson: "kmeans", Component: Starts },
  elbow: { title: "The wrong k", lesson: "kmeans", Component: Elbow, position: "k" },
  trees: { title: "A tree, merge by merge", lesson: "trees", Component: Merges },
  linkages: { title: "Linkages, worked", lesson: "trees", Component: Linkages },
  chaining: { title: "Chaining", lesson: "trees", Component: Merges },
  scaling: { title: "z-scores, worked", lesson: "trees", Component: Scaling },
  profiles: { title: "Euclidean and Pearson distance, worked", lesson: "trees", Component: Profiles },
  noise: { title: "Clusters in noise", lesson: "trees", Component: Noise },
  density: { title: "Dense regions at each reach", lesson: "density", Component: Density },
  auto: { title: "How Auto chooses", lesson: "density", Component: Auto },
};

export const isFigure = (name: string | null | undefined): name is FigureName =>
  Object.hasOwn(FIGURES, name ?? "");
