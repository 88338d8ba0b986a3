import { tsvParseRows } from "d3";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Edit, Recipe, Subject } from "../../protocol";
import { canRedo, canUndo, redo, undo } from "../../state/storage/history";
import { changeTable, closeEditor, session } from "../../state/workbench";
import { subjectOf, type Workspace } from "../../state/workspace";
import { counted } from "../../views/numbers";
import { Button, Check, Problem } from "../controls";
import { Dialog } from "../Dialog";
import { useAnswer } from "../useAnswer";
import { type Place, pasted } from "./changes";
import { Grid } from "./Grid";
import { positionsOf } from "./positions";
import { Opening, ReadingFields } from "./ReadingFields";
import "./table.css";

/** Every edit travels with every request, so more than this belongs in a file. */
const MOST_PASTED = 5_000;

const count = (subject: Subject | undefined, kind: Edit["kind"]) =>
  subject?.data.edits?.filter((edit) => edit.kind === kind).length ?? 0;

/** Shows how the file was read, and lets the user correct that and edit the cells. Changes apply at once. */
export function TableDialog({ work }: { work: Workspace }) {
  const subject = useMemo(() => subjectOf(work), [work.data, JSON.stringify(work.recipe)]);
  const { notice, editingAt } = session.page.value;
  const [chosen, setActive] = useState<Place>();
  const [remark, setRemark] = useState("");
  const body = useRef<HTMLDivElement>(null);
  // Edits apply to the file's own columns, so those of annotation files stay out of sight.
  const own = useMemo(() => ({ ...subject, data: { ...subject.data, annotations: [] } }), [subject]);
  const { answered: request, answer: preview, error } = useAnswer("tables.preview", own);
  const table = preview?.table;
  const positions = useMemo(() => positionsOf(table?.rows_above ?? []), [table]);
  const start = useMemo(() => ({ row: positions.ofRow(0), column: 0 }), [positions.ofRow(0)]);
  const added = (kind: Edit["kind"]) => count(subject, kind) - count(request, kind);
  const size = {
    row: (table?.row_count ?? 0) + added("add_row"),
    column: (table?.columns.length ?? 0) + added("add_column"),
  };

  useEffect(() => setRemark(""), [subject]);
  useLayoutEffect(() => void (table && editingAt && show(editingAt)), [Boolean(table)]);
  const choose = (choice: Recipe) => changeTable(choice);
  const edit = (...edits: Edit[]) => changeTable({}, [...(subject.data.edits ?? []), ...edits]);

  function show(place: Place) {
    setActive({ ...place, row: place.row < 0 ? place.row : positions.ofRow(place.row) });
    body.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
  }

  function rename(column: number, typed: string) {
    const name = typed.trim().replace(/\s+/g, " ").normalize();
    const old = table?.columns[column]?.name;
    if (!name || !old || name === old) return;
    if (table.columns.some((other) => other.name === name)) setRemark(`Another column is called “${name}”.`);
    else edit({ kind: "rename", column, name });
  }

  function paste(text: string, corner: Place) {
    const block = tsvParseRows(text.slice(0, 2_000_000));
    if (text.length > 2_000_000 || block.flat().length > MOST_PASTED) {
      setRemark("That is too much to paste here. Close this and paste it on the page, as a new table.");
    } else if (table && block.length) edit(...pasted(block, corner, size, table.lines));
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === "y" || event.shiftKey) redo();
    else undo();
  }

  function add(addition: Edit, place: Place) {
    edit(addition);
    show(place);
  }
  const addRow = () => add({ kind: "add_row" }, { row: size.row, column: 0 });
  const addColumn = () => add({ kind: "add_column", name: "" }, { row: -1, column: size.column });
  const setStrays = (on: boolean) => choose({ strays: on ? "blank" : undefined });

  return (
    <Dialog title={`Check and edit ${subject.data.file.name}`} wide onClose={closeEditor}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: undo works from any control inside */}
      <div ref={body} class="stack table-dialog" aria-busy={request !== own} onKeyDown={onKeyDown}>
        {preview && <ReadingFields preview={preview} recipe={subject.recipe} onChoose={choose} />}
        {!preview && !error && <p class="help">Reading the table…</p>}
        <Problem text={error ?? preview?.problem} />
        {table?.faults.map(({ message, stray, ...place }) => (
          <Problem key={place.column} text={message}>
            <Button label="Show the cell" onClick={() => show(place)} />
            {stray && <Button label="Read such cells as blanks" onClick={() => setStrays(true)} />}
          </Problem>
        ))}
        {subject.recipe.strays === "blank" && (
          <Check label="Read words among numbers as blanks" checked onChange={setStrays} />
        )}
        {preview && !table && <Opening preview={preview} />}
        <div class="row">
          {table && <Button label="Add row" onClick={addRow} />}
          {table && <Button label="Add column" onClick={addColumn} />}
          <Button label="Undo" disabled={!canUndo.value} onClick={undo} />
          <Button label="Redo" disabled={!canRedo.value} onClick={redo} />
          {!!subject.data.edits?.length && (
            <Button label="Discard edits" class="quiet" onClick={() => changeTable({}, [])} />
          )}
          {subject.recipe.lines && (
            <Button label="Reset lines" class="quiet" onClick={() => choose({ lines: undefined })} />
          )}
          <p class="help end" role="status">
            {remark ||
              (notice?.kind === "dropped" && notice.text) ||
              (table && `${counted(size.row, "row")}, ${counted(size.column, "column")}`)}
          </p>
        </div>
        {table && (
          <>
            <Grid
              subject={own}
              table={table}
              size={size}
              positions={positions}
              active={chosen ?? start}
              onMove={setActive}
              onEdit={edit}
              onPaste={paste}
              onRename={rename}
              onChoose={choose}
              hasLines={preview.choices.includes("header")}
            />
            <p class="help">
              Choose a cell or a column’s name, then type, paste or tap it again. Untick a row to leave it
              out; tick a skipped line to make it a row. Your file itself is never changed.
            </p>
            {table.notes.length > 0 && (
              <ul aria-label="What was assumed">
                {table.notes.map((note) => (
                  <li key={note}>{note}</li>
                ))}
              </ul>
            )}
            {preview.opening.length > 0 && (
              <details>
                <summary>The file’s first lines</summary>
                <Opening preview={preview} />
              </details>
            )}
          </>
        )}
      </div>
    </Dialog>
  );
}
