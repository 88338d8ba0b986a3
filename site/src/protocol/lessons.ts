// Points and centroids are flat x, y pairs on a board of 15 by 10.

export interface Frame {
  kind: "points" | "start" | "assign" | "update" | "converged";
  sentence: string;
  centroids: Float64Array;
  /** Empty until the first assignment. */
  labels: Int32Array;
  /** The points that this step moved to another cluster. */
  changed: Int32Array;
  objective: number | null;
}

export interface Split {
  centroids: Float64Array;
  labels: Int32Array;
  objective: number;
}

/** Nodes are numbered as in SciPy: the leaves, then one for each merge. */
export interface Layout {
  linkage: Float64Array;
  /** Each node's place along the row of leaves, from 0. */
  places: Float64Array;
}

export interface MergeStep {
  /** One a node made so far: its cluster's colour, or -1 for a point that is still alone. */
  colours: Int32Array;
  /** What the last merge measured, as rows of x1, y1, x2, y2 and a weight up to 1. */
  rulers: Float64Array;
  /** The points of the two clusters that the last merge joined. */
  merged: Int32Array[];
  sentence: string;
}

/** A small table, as text. Each row starts with its heading. */
export interface Grid {
  title: string;
  columns: string[];
  rows: string[][];
  marked: [row: number, column: number] | null;
  note: string;
}

interface Scene {
  points: Float64Array;
  shape: string;
}

interface Merges extends Scene {
  most_points: number;
  /** Empty when there are too many points to letter. */
  names: string[];
  linkage: string;
  tree: Layout;
  steps: MergeStep[];
  opening_step: number;
}

/** What each figure is given. */
export interface Lessons {
  kmeans: Scene & { most_points: number; k: number; most_k: number; start: string; frames: Frame[] };
  shapes: Scene & { drawn: Split; found: Split; sentence: string };
  starts: { points: Float64Array; runs: [Frame[], Frame[]]; sentence: string };
  elbow: Scene & { splits: Split[]; sentences: string[] };
  trees: Merges;
  linkages: {
    linkage: string;
    names: string[];
    positions: Float64Array;
    grids: Grid[];
    tree: Layout;
    sentence: string;
  };
  chaining: Merges;
  scaling: { scale: string; grids: Grid[]; sentence: string };
  profiles: { metric: string; names: string[]; values: Float64Array; grid: Grid; sentence: string };
  noise: Scene & {
    k: number;
    most_k: number;
    tree: Layout;
    /** One a node: its cluster's colour, or -1 above the cut. */
    colours: Int32Array;
    /** Where to write each cluster's number. */
    centres: Float64Array;
    cluster_colours: Int32Array;
    cut_height: number;
    sentence: string;
    verdict: { structure: "groups" | "none" | "unknown"; headline: string; sentences: string[] } | null;
  };
}

export interface LessonOperations {
  "lessons.figure": (request: { name: string; settings: Record<string, string> }) => Lessons[keyof Lessons];
}
