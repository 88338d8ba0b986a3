// The choices that turn a table into the numbers that are clustered.
import { ALGORITHMS, KINDS, type Recipe } from "../../../protocol";
import { addAnnotations } from "../../../state/opening";
import { named } from "../../../state/registries";
import { changeRecipe } from "../../../state/workbench";
import type { Workspace } from "../../../state/workspace";
import { Button, Check, Choice, FileButton, NumberField } from "../../controls";

type Options<Value = string> = readonly (readonly [NonNullable<Value>, title: string, help: string])[];

// Pairs are a way to read the file, which the line above the figure offers where it is possible.
const READINGS: Options = KINDS.filter(({ name }) => name !== "pairs").map(({ name, title, help }) => [
  name,
  title[0].toUpperCase() + title.slice(1),
  help,
]);

const SCALES: Options<Recipe["scale"]> = [
  ["z", "Equal spread (z-score)", "Columns count equally, whatever their units."],
  ["typed", "By type of column", "Amounts get z-scores, and a rare answer is not magnified."],
  ["range", "0 to 1 (range)", "Each column runs from its smallest value to its largest."],
  ["robust", "Median and quartiles", "Scales by each column’s middle half. Outliers stay far out."],
  ["rank", "Ranks", "Only the order within a column counts, so no value is extreme."],
  ["none", "As they are (none)", "Columns with larger numbers count for more."],
];

const DEPTHS: Options<Recipe["depth"]> = [
  ["columns", "The file’s columns", "Each is divided by its size factor."],
  ["rows", "The file’s rows", "Each is divided by its size factor."],
  ["none", "Neither", "For values that are normalised already."],
];

const BLANKS: Options<Recipe["blanks"]> = [
  ["fill", "Fill with the median", "No row is lost. Exports count each row’s filled cells."],
  ["zero", "Take as 0", "For a table where a blank means none."],
  ["interpolate", "Fill from nearby times (series)", "A blank lies on the line between its neighbours."],
  ["drop", "Leave the row out", "Such rows stay in exports, with the reason."],
  ["pairwise", "Skip pair by pair (trees)", "Two rows are compared on the columns that both have."],
];

export function Preparation({ workspace, recipe }: { workspace: Workspace; recipe: Recipe }) {
  const menu = (field: "kind" | "scale" | "blanks" | "depth", usual: string) => ({
    value: recipe[field] ?? usual,
    onChange: (value: string) => changeRecipe({ [field]: value }),
  });
  const tick = (field: "log" | "row_z" | "transpose" | "wild", on: unknown, off: unknown) => ({
    checked: recipe[field] === on,
    onChange: (checked: boolean) => changeRecipe({ [field]: checked ? on : off }),
  });
  const isUnsuited = (blanks: string) =>
    (blanks === "interpolate" && recipe.kind !== "series") ||
    (blanks === "pairwise" && named(ALGORITHMS, recipe.algorithm)?.skips_blanks === false);
  const annotate = (files: File[]) => addAnnotations(workspace, files);
  const annotations = workspace.data.annotations ?? [];
  return (
    <>
      <Choice label="Read as" options={READINGS} {...menu("kind", "mixed")} />
      <Choice label="Scaling" options={SCALES} {...menu("scale", "z")} />
      <Choice label="Blanks" options={BLANKS} unavailable={isUnsuited} {...menu("blanks", "fill")} />
      {recipe.kind === "counts" && (
        <Choice label="Samples to even out for depth" options={DEPTHS} {...menu("depth", "none")} />
      )}
      <Check label="Cluster the columns (transpose)" {...tick("transpose", true, undefined)} />
      <Check label="Take logs (log₂)" {...tick("log", true, false)} />
      <Check label="Limit wild values" {...tick("wild", "limit", "keep")} />
      <Check label="Z-score each row of the file" {...tick("row_z", true, false)} />
      <NumberField
        label="Most variable rows to keep"
        min={2}
        placeholder="all"
        value={recipe.top}
        onChange={(top) => changeRecipe({ top })}
      />
      <FileButton label="Add annotations…" name="annotations" multiple onFiles={annotate} />
      {annotations.length ? (
        <p class="help">
          From {annotations.map(({ name }) => name).join(", ")}.{" "}
          <Button label="Remove" class="quiet" onClick={() => annotate([])} />
        </p>
      ) : (
        <p class="help">A second table that describes the rows or columns, matched by name.</p>
      )}
    </>
  );
}
