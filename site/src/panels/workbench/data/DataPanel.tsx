import { useState } from "preact/hooks";
import { engine } from "../../../engine/client";
import { openFiles, reloadSource } from "../../../state/opening";
import { controls, workspace as current, session } from "../../../state/workbench";
import { counted } from "../../../views/numbers";
import { Button, FileButton, Fold } from "../../controls";
import { ColumnChoices, ColumnChoicesWithoutResult } from "./ColumnChoices";
import { OpenDialog } from "./OpenDialog";
import { Preparation } from "./Preparation";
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
