// The titles of the choices, each with its line of help.
import type { Recipe } from "../../protocol";

type Options<Value> = readonly (readonly [NonNullable<Value>, string, string])[];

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
