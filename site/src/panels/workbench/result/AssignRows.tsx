// New rows into the clusters on show, with controls for how their file is read.
import { useMemo, useState } from "preact/hooks";
import { engine, isAbort } from "../../../engine/client";
import type { Recipe } from "../../../protocol";
import { asFile } from "../../../sources/pieces";
import { copyOf } from "../../../state/opening";
import { runTask } from "../../../state/tasks";
import { without } from "../../../state/values";
import { shownWorkspace } from "../../../state/workbench";
import { subjectOf, type Workspace } from "../../../state/workspace";
import { counted } from "../../../views/numbers";
import { Dialog } from "../../Dialog";
import { download } from "../../download";
import { Opening, ReadingFields } from "../../table/ReadingFields";
import { useAnswer } from "../../useAnswer";
import { FileButton } from "../controls";
import "../../table/table.css";

interface NewRows {
  file: File;
  /** The user's choices for this file. The rest are those of the first. */
  reading: Recipe;
}

export function AssignRows() {
  const [rows, setRows] = useState<NewRows | null>(null);
  const [isOpen, setOpen] = useState(false);

  function assign(given: File, reading: Recipe = {}) {
    const now = shownWorkspace.value as Workspace;
    setOpen(false);
    runTask("Assigning the new rows", async (options) => {
      const file = await copyOf(given);
      setRows({ file, reading });
      const format = /\.(xlsx?|ods)$/i.test(file.name) ? "xlsx" : "csv";
      const request = { ...subjectOf(now), names: now.names, file, reading, format } as const;
      const answer = await engine.call("exports.assign", request, options).catch((error) => {
        if (isAbort(error)) throw error;
        // The dialog says what is wrong, beside the controls that mend it.
        setOpen(true);
      });
      if (!answer) return;
      download(await asFile(answer.download));
      const count = answer.sizes.reduce((sum, size) => sum + size, 0);
      const outcome = `${counted(count, "row")} assigned: see “${answer.download.name}” in your downloads.`;
      return [outcome, ...answer.notes].join(" ");
    });
  }

  return (
    <>
      <FileButton name="new-rows" onFiles={([file]) => assign(file)}>
        Assign new rows…
      </FileButton>
      {rows && (
        <button type="button" class="quiet" onClick={() => setOpen(true)}>
          Change how they are read…
        </button>
      )}
      {rows && isOpen && <ReadingDialog {...rows} onAssign={assign} onClose={() => setOpen(false)} />}
    </>
  );
}

interface DialogProps extends NewRows {
  onAssign(file: File, reading: Recipe): void;
  onClose(): void;
}

function ReadingDialog({ file, reading: opened, onAssign, onClose }: DialogProps) {
  const [reading, setReading] = useState(opened);
  const now = shownWorkspace.value as Workspace;
  const request = useMemo(() => ({ ...subjectOf(now), file, reading }), [now, file, reading]);
  const { answer, error, fresh } = useAnswer("exports.preview_assign", request);
  const choose = (choice: Recipe) => setReading(without({ ...reading, ...choice }, []));
  const problem = error ?? answer?.problem;
  return (
    <Dialog title={`Assign ${file.name}`} onClose={onClose}>
      <div class="stack table-dialog" aria-busy={!fresh}>
        {!answer && !error && <p class="help">Reading the table…</p>}
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        {answer && (
          <>
            <ReadingFields preview={answer} recipe={reading} onChoose={choose} />
            <label class="row">
              <input
                type="checkbox"
                checked={(reading.strays ?? answer.reading.strays) !== "refuse"}
                onChange={({ currentTarget }) =>
                  choose({ strays: currentTarget.checked ? "blank" : "refuse" })
                }
              />
              Read words among numbers as blanks
            </label>
            {answer.opening.length > 0 && <Opening preview={answer} />}
          </>
        )}
        <div class="row">
          <button
            type="button"
            class="primary"
            disabled={!fresh || !!problem}
            onClick={() => onAssign(file, reading)}
          >
            Assign
          </button>
        </div>
      </div>
    </Dialog>
  );
}
