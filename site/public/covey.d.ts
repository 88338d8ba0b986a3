/** Types for `covey.js`. */

export interface Matrix {
  /** The numbers, row by row. They are clustered as they are, with no scaling. */
  data: Float64Array | ArrayLike<number>;
  columns: number;
}

export interface LinkageRequest extends Matrix {
  /** Ward by default. */
  method?: "single" | "complete" | "average" | "weighted" | "ward" | "centroid" | "median" | "genie";
  /** Euclidean by default. With `precomputed`, `data` is a square matrix of distances. */
  metric?:
    | "euclidean"
    | "sqeuclidean"
    | "manhattan"
    | "cityblock"
    | "chebyshev"
    | "cosine"
    | "pearson"
    | "correlation"
    | "spearman"
    | "jaccard"
    | "gower"
    | "precomputed";
}

export interface KMeansRequest extends Matrix {
  k: number;
  /** 0 by default. */
  seed?: number;
  /** How to start. Given k centroids, row by row, it runs plain Lloyd from there. */
  init?: "k-means++" | "random" | Float64Array | ArrayLike<number>;
  maxSteps?: number;
}

export interface KMeansFit {
  /** One a row, from 0. */
  labels: Int32Array;
  /** k x columns, row by row. */
  centroids: Float64Array;
  /** The sum of squared distances from each row to its centroid. */
  inertia: number;
  converged: boolean;
}

export interface HdbscanRequest extends Matrix {
  /** The fewest rows that make a cluster: 15 by default. */
  minClusterSize?: number;
  /** How many nearest rows, itself included, set a row's density: `minClusterSize` by default. */
  minSamples?: number;
  /** Gives exactly this many clusters. */
  k?: number;
  metric?: LinkageRequest["metric"];
}

export interface HdbscanFit {
  /** One a row, from 0. Noise is -1. */
  labels: Int32Array;
  /** The hierarchy, as a linkage matrix. */
  linkage: Float64Array;
}

export interface UmapRequest extends Matrix {
  /** How many rows each is held close to. 15 by default. */
  neighbours?: number;
  /** 0 by default. */
  seed?: number;
}

export interface Options {
  /** Aborting it cancels the work, and rejects with an `AbortError`. */
  signal?: AbortSignal;
  onProgress?(progress: { stage: string; fraction: number }): void;
}

/** Bad input rejects with an error whose message names the cause. */
export interface Engine {
  /** SciPy's linkage matrix: (rows - 1) x 4, row by row. */
  linkage(request: LinkageRequest, options?: Options): Promise<Float64Array>;
  kmeans(request: KMeansRequest, options?: Options): Promise<KMeansFit>;
  hdbscan(request: HdbscanRequest, options?: Options): Promise<HdbscanFit>;
  /** A flat map of the rows, under Euclidean distance: rows x 2, row by row. */
  umap(request: UmapRequest, options?: Options): Promise<Float64Array>;
}

/** Loads Python in a worker, which every caller and `<covey-view>` on the page shares. */
export function start(): Promise<Engine>;

/** The clusters that a `<covey-view>` shows. */
export interface ViewResult {
  /** One a row of the table; null for a row that was left out. */
  names: (string | null)[];
  /** One a row of the table, from 1; null for a row that was left out. */
  clusters: (number | null)[];
  /** For k-means: the sum of squared distances to the centroids, in the clustered space. */
  inertia: number | null;
  /** For a tree: the linkage matrix over the clustered rows, with each merge's children in drawn order. */
  linkage: Float64Array | null;
  /** What Auto chose, if it ran, and what was skipped, filled, scaled or tied, in plain sentences. */
  notes: string[];
  /** Every choice, with its default settled. */
  recipe: Record<string, unknown>;
}

export interface CoveyView extends HTMLElement {
  /** Null until the engine has answered, and for a lesson. */
  readonly result: ViewResult | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "covey-view": CoveyView;
  }
  interface GlobalEventHandlersEventMap {
    "covey-result": CustomEvent<ViewResult>;
    "covey-error": CustomEvent<{ message: string }>;
  }
}
