// New rows into the clusters on show, with controls for how their file is read.
import { useMemo, useState } from "preact/hooks";
import { engine, isAbort } from "../../../engine/client";
import type { Recipe } from "../../../protocol";
import { asFile, copyOf, download } from "../../../sources/files";
import { runTask } from "../../../state/tasks";
import { without } from "../../../state/values";
import { shownWorkspace } from "../../../state/workbench";
import { subjectOf, type Workspace } from "../../../state/workspace";
import { counted } from "../../../views/numbers";
import { Button, Check, FileButton, Problem } from "../../controls";
import { Dialog } from "../../Dialog";
import { Opening, ReadingFields } from "../../table/ReadingFields";
import { useAnswer } from "../../useAnswer";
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
      <FileButton label="Assign new rows…" name="new-rows" onFiles={([file]) => assign(file)} />
      {rows && <Button label="Change how they are read…" class="quiet" onClick={() => setOpen(true)} />}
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
  const assign = () => onAssign(file, reading);
  const problem = error ?? answer?.problem;
  return (
    <Dialog title={`Assign ${file.name}`} onClose={onClose}>
      <div class="stack table-dialog" aria-busy={!fresh}>
        {!answer && !error && <p class="help">Reading the table…</p>}
        <Problem text={problem} />
        {answer && (
          <>
            <ReadingFields preview={answer} recipe={reading} onChoose={choose} />
            <Check
              label="Read words among numbers as blanks"
              checked={(reading.strays ?? answer.reading.strays) !== "refuse"}
              onChange={(on) => choose({ strays: on ? "blank" : "refuse" })}
            />
            <Opening preview={answer} />
          </>
        )}
        <Button label="Assign" class="primary" disabled={!fresh || !!problem} onClick={assign} />
      </div>
    </Dialog>
  );
}
