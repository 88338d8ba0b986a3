// The types in this folder mirror what `covey.engine.operations` takes and returns, field for field.

/** Many strings in two flat arrays, so that a million names cost no parsing. Read with `textAt`. */
export interface Texts {
  utf8: Uint8Array;
  ends: Int32Array;
}

export type Role = "feature" | "describe" | "label" | "picture" | "ignore";

/** Every choice about a clustering. The engine settles whatever is absent. */
export interface Recipe {
  algorithm?: "kmeans" | "tree";
  k?: number | "auto";
  height?: number;
  linkage?: string;
  metric?: string;
  seed?: number;

  sheet?: string;
  separator?: string;
  encoding?: string;
  /** The header's line in the file, from 1; 0 if there is none. */
  header?: number;
  decimal?: "." | ",";
  /** What to do about a word or an infinity in a feature of numbers. */
  strays?: "refuse" | "blank";

  /** The features, exactly. */
  columns?: string[];
  label?: string;
  /** Corrections to the roles that were found automatically. */
  roles?: Record<string, Role>;
  /** Columns whose numbers are only codes. */
  categories?: string[];
  weights?: Record<string, number>;
  transpose?: boolean;
  /** Every feature, or those named. */
  log?: boolean | string[];
  top?: number;
  row_z?: boolean;
  blanks?: "fill" | "drop" | "pairwise";
  scale?: "z" | "none" | "range" | "robust";
  truth?: string;
}

/** A change made in the page. Rows and columns count from 0, in the table as read. */
export type Edit =
  | { kind: "set"; row: number; column: number; text: string }
  | { kind: "add_row" }
  | { kind: "add_column"; name: string }
  | { kind: "rename"; column: number; name: string }
  | { kind: "leave_out"; row: number; out: boolean };

/** The user's table. The page holds it, so a restarted engine has lost nothing. */
export interface Data {
  /** A table in any format, or a `.covey` project. */
  file: File;
  edits?: Edit[];
  /** Tables that describe the rows or the columns, matched by name. */
  annotations?: File[];
}

/** What most operations are about. The engine caches each stage, so repeating it is cheap. */
export interface Subject {
  data: Data;
  recipe: Recipe;
}
