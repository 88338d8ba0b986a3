// The titles of the choices, each with its line of help.
import type { Linkage, Metric, Recipe } from "../../protocol/common";

type Options<Value> = readonly (readonly [NonNullable<Value>, string, string])[];

export const METRICS: Options<Metric> = [
  ["euclidean", "Straight line (Euclidean)", "The distance that a ruler would measure."],
  ["sqeuclidean", "Squared Euclidean", "Squaring makes large differences count for much more."],
  ["manhattan", "City block (Manhattan)", "Adds up the differences, so one wild column matters less."],
  ["chebyshev", "Largest difference (Chebyshev)", "Only the column where two rows differ most counts."],
  ["cosine", "Direction (cosine)", "Compares proportions, and ignores overall size."],
  ["pearson", "Shape (Pearson)", "1 − r: rows that rise and fall together are close."],
  ["spearman", "Rank order (Spearman)", "Pearson on ranks, so extreme values matter less."],
  ["jaccard", "Shared traits (Jaccard)", "For 0/1 columns. A trait that both rows lack does not count."],
  ["gower", "Mixed columns (Gower)", "For numbers and categories together. Blanks are skipped."],
  ["precomputed", "As given in the table", "The table is itself a matrix of distances."],
];

export const LINKAGES: Options<Linkage> = [
  ["ward", "Compact groups (Ward)", "Joins the two groups that add the least spread."],
  ["average", "Average (UPGMA)", "Measures the mean distance between two groups’ rows."],
  ["complete", "Farthest pair (complete)", "Measures between the farthest rows. Gives tight groups."],
  ["single", "Nearest pair (single)", "Measures between the nearest rows. Follows chains and rings."],
  ["weighted", "Weighted (WPGMA)", "Like average, but two branches count equally, whatever their size."],
  ["centroid", "Centres (centroid)", "Measures between centres. A join can be lower than the last."],
  ["median", "Midpoints (median)", "Like centroid, but two branches count equally, whatever their size."],
];

export const SCALES: Options<Recipe["scale"]> = [
  ["z", "Equal spread (z-score)", "Columns count equally, whatever their units."],
  ["range", "0 to 1 (range)", "Each column runs from its smallest value to its largest."],
  ["robust", "Outlier-proof (robust)", "Scales by the middle half of each column’s values."],
  ["none", "As they are (none)", "Columns with larger numbers count for more."],
];

export const BLANKS: Options<Recipe["blanks"]> = [
  ["fill", "Fill with the median", "No row is lost. Exports count each row’s filled cells."],
  ["drop", "Leave the row out", "Such rows stay in exports, with the reason."],
  ["pairwise", "Skip pair by pair (trees)", "Two rows are compared on the columns that both have."],
];
