// A "point" is a row that was clustered. Arrays here have one entry a point, unless they say otherwise.
import type { Recipe, Role, Subject, Texts } from "./common";

/** One entry a cluster, by falling size. A cluster's number is its index plus one. */
export interface Clusters {
  count: number;
  sizes: Int32Array;
  /** Indices into the palette. */
  colours: Int32Array;
  /** The same for any cluster of the same rows. */
  keys: Float64Array;
}

/** Nodes are numbered as in SciPy: the n leaves, then one for each merge. */
export interface Tree {
  /** The same for as long as only the cut moves. */
  key: string;
  /** (n - 1) x 4. Each merge lists first the child that is drawn first. */
  linkage: Float64Array;
  /** For each node, its index in `clusters`, or -1 above the cut. */
  node_clusters: Int32Array;
  cut_height: number;
}

/** A column of the table as it was clustered: after any transposing, with the Recipe's roles. */
export interface ColumnUse {
  name: string;
  role: Role;
  numeric: boolean;
}

export interface Receipt {
  features: { name: string; filled: number; logged: boolean; weight: number; share: number }[];
  left_out: { reason: string; count: number; examples: string[] }[];
  steps: string[];
}

export interface Analysis {
  /** The Recipe with its defaults settled: algorithm, k, scale, blanks, seed, and for trees metric and linkage. */
  recipe: Recipe;
  /** All the table's rows, clustered or not. */
  row_count: number;
  columns: ColumnUse[];
  /** Each point's row in the table, rising. */
  rows: Int32Array;
  /** Null if the table has no label: a point then goes by its row, counted from 1. */
  names: Texts | null;
  /** The cells of the picture column. */
  pictures: Texts | null;
  /** Each point's index in `clusters`. */
  labels: Int32Array;
  clusters: Clusters;
  max_k: number;
  inertia: number | null;
  tree: Tree | null;
  /** False for a distance matrix, whose columns are not features. */
  has_features: boolean;
  notes: string[];
  receipt: Receipt;
}

/** One column as something to colour by. */
export type Shading =
  | { kind: "category"; name: string; levels: string[] /** -1 if blank. */; codes: Int32Array }
  | { kind: "number"; name: string /** NaN if blank. */; values: Float64Array };

/** Coordinates are in the clustered space, so both axes share one scale. */
export interface Axis {
  title: string;
  /** The column shown, or null for a principal component. */
  column: string | null;
  /** A coordinate c reads `offset + factor * c` in the table's units. */
  offset: number;
  factor: number;
}

export interface Scatter {
  x: Float64Array;
  y: Float64Array;
  axes: [Axis, Axis];
  /** k x 2; null for a tree. */
  centroids: Float64Array | null;
  /** The points that lie in another cluster's Voronoi cell in this projection. */
  misplaced: Int32Array;
  /** Null to colour by cluster. */
  shading: Shading | null;
  /** The columns that can be an axis. */
  choices: string[];
  notes: string[];
}

export interface Heatmap {
  /** Points x columns, in their own order, not the trees'. NaN where the cell was blank. */
  values: Float32Array;
  /** What the values are: "z-score by row". */
  unit: string;
  /** The ends of the colour scale, which diverges from 0 if `centred`. */
  domain: [number, number];
  centred: boolean;
  columns: string[];
  /** Linkage over the columns, like `Tree.linkage`. */
  column_linkage: Float64Array | null;
  /** The points from top to bottom when there is no tree; with one, the tree gives the order. */
  row_order: Int32Array | null;
  row_strips: Shading[];
  column_strips: Shading[];
  /** The names of the strips that could be shown. */
  strip_choices: string[];
  notes: string[];
}

export interface RowWindow {
  /** Row by row, the cells of the columns asked for. */
  cells: string[][];
  /** Why each row was left out, or null. */
  reasons: (string | null)[];
}

export interface ResultOperations {
  "results.analyse": (request: Subject) => Analysis;
  /** Without `axes`: the features if there are at most two, else principal components. */
  "results.scatter": (request: Subject & { axes?: [string, string]; colour?: string }) => Scatter;
  "results.heatmap": (request: Subject & { strips?: string[] }) => Heatmap;
  "results.rows": (request: Subject & { rows: Int32Array; columns: number[] }) => RowWindow;
  /** The points whose name contains `text`, whatever the case. */
  "results.search": (request: Subject & { text: string }) => Int32Array;
}
