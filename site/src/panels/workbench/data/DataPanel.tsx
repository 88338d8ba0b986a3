import { useState } from "preact/hooks";
import { engine } from "../../../engine/client";
import { ALGORITHMS, KINDS, type Recipe } from "../../../protocol";
import { addAnnotations, openFiles, reloadSource } from "../../../state/opening";
import { named } from "../../../state/registries";
import { changeRecipe, controls, workspace as current, session } from "../../../state/workbench";
import type { Workspace } from "../../../state/workspace";
import { counted } from "../../../views/numbers";
import { Button, Check, Choice, FileButton, Fold, NumberField } from "../../controls";
import { BLANKS, DEPTHS, SCALES } from "../wording";
import { ColumnChoices, ColumnChoicesWithoutResult } from "./ColumnChoices";
import { OpenDialog } from "./OpenDialog";
import { PointChoice } from "./ReadAs";

export function DataPanel() {
  const [{ recipe, analysis }, workspace] = [controls.value, current.value];
  const [choosing, setChoosing] = useState(false);
  return (
    <section class="stack panel data-panel" aria-labelledby="data-title">
      <h2 id="data-title">Data</h2>
      <FileButton label="Open a file…" name="table" class="primary" multiple onFiles={openFiles} />
      <Button label="Samples and more…" onClick={() => setChoosing(true)} />
      <p class="help">
        Or drop or paste a table anywhere. It stays{" "}
        {engine.onLocalServer() ? "on this computer" : "in this browser"}.
      </p>
      {workspace?.source.data && (
        <Button label="Reload from its address" onClick={() => reloadSource(workspace)} />
      )}
      {analysis?.read_as && <PointChoice {...analysis.read_as} />}
      {workspace && analysis?.has_features !== false && (
        <div class="folds">
          <Fold title="Columns" detail={analysis && counted(analysis.receipt.features.length, "feature")}>
            {analysis && !(session.error.value && session.shown.value?.subject.data !== workspace.data) ? (
              <ColumnChoices recipe={workspace.recipe} settled={analysis.recipe} columns={analysis.columns} />
            ) : (
              <ColumnChoicesWithoutResult data={workspace.data} recipe={workspace.recipe} />
            )}
          </Fold>
          <Fold title="Prepare">
            <Preparation workspace={workspace} recipe={recipe} />
          </Fold>
        </div>
      )}
      {choosing && <OpenDialog onClose={() => setChoosing(false)} />}
    </section>
  );
}

// Pairs are a way to read the file, which the line above the figure offers where it is possible.
const READINGS = KINDS.filter(({ name }) => name !== "pairs").map(
  ({ name, title, help }) =>
    [name as NonNullable<Recipe["kind"]>, title[0].toUpperCase() + title.slice(1), help] as const,
);

function Preparation({ workspace, recipe }: { workspace: Workspace; recipe: Recipe }) {
  const flag = (field: "log" | "row_z") => ({
    checked: recipe[field] === true,
    onChange: (on: boolean) => changeRecipe({ [field]: on }),
  });
  const annotate = (files: File[]) => addAnnotations(workspace, files);
  const annotations = workspace.data.annotations ?? [];
  return (
    <>
      <Choice
        label="Read as"
        value={recipe.kind ?? "mixed"}
        options={READINGS}
        onChange={(kind) => changeRecipe({ kind })}
      />
      <Choice
        label="Scaling"
        value={recipe.scale ?? "z"}
        options={SCALES}
        onChange={(scale) => changeRecipe({ scale })}
      />
      <Choice
        label="Blanks"
        value={recipe.blanks ?? "fill"}
        options={BLANKS}
        unavailable={(each) =>
          each === "interpolate"
            ? recipe.kind !== "series"
            : each === "pairwise" && named(ALGORITHMS, recipe.algorithm)?.skips_blanks === false
        }
        onChange={(blanks) => changeRecipe({ blanks })}
      />
      {recipe.kind === "counts" && (
        <Choice
          label="Samples to even out for depth"
          value={recipe.depth ?? "none"}
          options={DEPTHS}
          onChange={(depth) => changeRecipe({ depth })}
        />
      )}
      <Check
        label="Cluster the columns (transpose)"
        checked={recipe.transpose === true}
        onChange={(on) => changeRecipe({ transpose: on || undefined })}
      />
      <Check label="Take logs (log₂)" {...flag("log")} />
      <Check
        label="Limit wild values"
        checked={recipe.wild === "limit"}
        onChange={(on) => changeRecipe({ wild: on ? "limit" : "keep" })}
      />
      <Check label="Z-score each row of the file" {...flag("row_z")} />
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
