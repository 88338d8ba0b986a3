// The titles of the choices, each with its line of help.
import type { Recipe } from "../../protocol";

type Options<Value> = readonly (readonly [NonNullable<Value>, string, string])[];

export const SCALES: Options<Recipe["scale"]> = [
  ["z", "Equal spread (z-score)", "Columns count equally, whatever their units."],
  ["typed", "By type of column", "Amounts get z-scores, and a rare answer is not magnified."],
  ["range", "0 to 1 (range)", "Each column runs from its smallest value to its largest."],
  ["robust", "Median and quartiles", "Scales by each column’s middle half. Outliers stay far out."],
  ["rank", "Ranks", "Only the order within a column counts, so no value is extreme."],
  ["none", "As they are (none)", "Columns with larger numbers count for more."],
];

export const DEPTHS: Options<Recipe["depth"]> = [
  ["columns", "The file’s columns", "Each is divided by its size factor."],
  ["rows", "The file’s rows", "Each is divided by its size factor."],
  ["none", "Neither", "For values that are normalised already."],
];

export const BLANKS: Options<Recipe["blanks"]> = [
  ["fill", "Fill with the median", "No row is lost. Exports count each row’s filled cells."],
  ["zero", "Take as 0", "For a table where a blank means none."],
  ["interpolate", "Fill from nearby times (series)", "A blank lies on the line between its neighbours."],
  ["drop", "Leave the row out", "Such rows stay in exports, with the reason."],
  ["pairwise", "Skip pair by pair (trees)", "Two rows are compared on the columns that both have."],
];
