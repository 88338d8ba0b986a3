// Clusters are indices into `Analysis.clusters`.
import type { Recipe, Subject } from "./common";

/** What lies between two neighbouring clusters. */
export interface Gap {
  first: number;
  second: number;
  /**
   * "scant" is "none" among few rows. "category" is a gap that only repeats `column`. "bridged" is a
   * valley that the rows go round, and "aside" one that lies inside one of the two.
   */
  finding: "gap" | "none" | "scant" | "category" | "bridged" | "aside" | "unknown";
  /** The p-value, corrected for the number of pairs. */
  chance: number;
  column: string | null;
  /**
   * 3 x bins: the tested rows of the first cluster, the second and all others, along the route
   * between the centres. Those lie a quarter and three quarters of the way along.
   */
  counts: Int32Array | null;
}

export interface Assessment {
  structure: "groups" | "none" | "unknown";
  headline: string;
  sentences: string[];
  gaps: { pairs: Gap[]; groups: number[][]; small: number[] };
  /** Each cluster's mean Jaccard over the resamples so far. */
  stability: (number | null)[];
  resamples: number;
  /** For each point, the share of resamples that kept it in its cluster. Null until `done`. */
  confidence: Float64Array | null;
  doubtful: Uint8Array | null;
  doubtful_count: number | null;
  /** For each merge, its branch's mean Jaccard, or NaN. */
  support: Float64Array | null;
  notes: string[];
  done: boolean;
}

export interface Setting {
  family: string;
  title: string;
  /** The Recipe's fields to set, with null for one to clear. */
  change: { [Field in keyof Recipe]: Recipe[Field] | null };
  /** The adjusted Rand index against the present clusters. */
  agreement: number;
  /** Looked for only where the present clusters have none. */
  has_gap: boolean | null;
  /** For each of `Settings.own`, the cluster that its new one stands for; k or more if none; -1 if left out. */
  labels: Int32Array;
}

export interface Settings {
  own: Int32Array;
  tried: Setting[];
  /** Under how many settings each cluster comes back, and under how many they all do. */
  survived: number[];
  whole: number;
  done: boolean;
  /** Empty until `done`. */
  sentences: string[];
  notes: string[];
}

export interface Trial {
  k: number;
  spread: number;
  silhouette: number | null;
  stability: number | null;
  /** How many sets of clusters gaps keep apart. */
  groups: number;
}

export interface Sweep {
  k: number;
  /** False if no k showed a gap: `k` is then only the best silhouette's. */
  natural: boolean;
  label: string;
  sentence: string;
  trials: Trial[];
  notes: string[];
}

export interface Scores {
  silhouette: number | null;
  /** Each cluster's silhouettes, falling. */
  profile: Float64Array[];
  means: number[];
  cophenetic: number | null;
  notes: string[];
}

export interface Match {
  column: string;
  levels: string[];
  /** Clusters by levels. */
  counts: number[][];
  adjusted_rand: number;
  /** The points whose level is not the commonest in their cluster. */
  disagreeing: Int32Array;
  examples: { name: string; level: string; cluster: number }[];
  sentence: string;
}

export interface Truth {
  choices: string[];
  match: Match | null;
  problem: string | null;
}

export interface Profiles {
  clusters: {
    size: number;
    traits: { text: string; effect: number; is_feature: boolean }[];
    typical: string[];
  }[];
  /** For each feature, each cluster's difference from the overall mean, in standard deviations. */
  chart: { name: string; effects: Float64Array; texts: string[] }[];
  notes: string[];
}

/** All six checks, as a report holds them. */
export interface Evidence {
  verdict: Assessment;
  settings: Settings;
  sweep: Sweep;
  scores: Scores;
  truth: Truth;
  profiles: Profiles;
}

export interface AssessOperations {
  /** Partial answers come once the gaps are known, and then as the resamples add up. */
  "assess.verdict": (request: Subject & { names?: readonly string[] }) => Assessment;
  /** Partial answers come with each setting. */
  "assess.settings": (request: Subject & { names?: readonly string[] }) => Settings;
  "assess.sweep": (request: Subject) => Sweep;
  "assess.scores": (request: Subject) => Scores;
  /** Without `column`: the Recipe's truth, else the describing category that matches best. */
  "assess.truth": (request: Subject & { column?: string }) => Truth;
  "assess.profiles": (request: Subject) => Profiles;
  /** An HTML file. `script` and `style` are the site's report.js and report.css. */
  "assess.report": (
    request: Subject & { names: readonly string[]; script: string; style: string },
  ) => Uint8Array<ArrayBuffer>;
}
