import { tsvParseRows } from "d3";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Edit, Fault, Recipe, Subject } from "../../protocol";
import { canRedo, canUndo, redo, undo } from "../../state/history";
import { changeTable, closeEditor, session } from "../../state/workbench";
import { subjectOf, type Workspace } from "../../state/workspace";
import { counted } from "../../views/numbers";
import { Dialog } from "../Dialog";
import { useAnswer } from "../useAnswer";
import { type Place, pasted, roleChange } from "./changes";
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
  const { request, answer: preview, error } = useAnswer("tables.preview", own);
  const table = preview?.table;
  const positions = useMemo(() => positionsOf(table?.rows_above ?? []), [table]);
  const start = useMemo(() => ({ row: positions.ofRow(0), column: 0 }), [positions.ofRow(0)]);
  const added = (kind: Edit["kind"]) => count(subject, kind) - count(request, kind);
  const size = {
    row: (table?.row_count ?? 0) + added("add_row"),
    column: (table?.columns.length ?? 0) + added("add_column"),
  };

  useEffect(() => setRemark(""), [subject]);
  useEffect(() => void (table && editingAt && show(editingAt)), [Boolean(table)]);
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

  const remedies = ({ row, column, stray }: Fault) => (
    <div class="row">
      <button type="button" onClick={() => show({ row, column })}>
        Show the cell
      </button>
      {stray && (
        <button type="button" onClick={() => choose({ strays: "blank" })}>
          Read such cells as blanks
        </button>
      )}
    </div>
  );

  return (
    <Dialog title={`Check and edit ${subject.data.file.name}`} wide onClose={closeEditor}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: undo works from any control inside */}
      <div ref={body} class="stack table-dialog" aria-busy={request !== own} onKeyDown={onKeyDown}>
        {preview && <ReadingFields preview={preview} recipe={subject.recipe} onChoose={choose} />}
        {!preview && !error && <p class="help">Reading the table…</p>}
        {(error ?? preview?.problem) && (
          <p class="problem" role="alert">
            {error ?? preview?.problem}
          </p>
        )}
        {table?.faults.map((fault) => (
          <div class="problem" role="alert" key={fault.column}>
            {fault.message}
            {remedies(fault)}
          </div>
        ))}
        {subject.recipe.strays === "blank" && (
          <label class="row">
            <input type="checkbox" checked onChange={() => choose({ strays: undefined })} />
            Read words among numbers as blanks
          </label>
        )}
        {preview && !table && preview.opening.length > 0 && <Opening preview={preview} />}
        <div class="row">
          {table && (
            <>
              <button
                type="button"
                onClick={() => {
                  edit({ kind: "add_row" });
                  show({ row: size.row, column: 0 });
                }}
              >
                Add row
              </button>
              <button
                type="button"
                onClick={() => {
                  edit({ kind: "add_column", name: "" });
                  show({ row: -1, column: size.column });
                }}
              >
                Add column
              </button>
            </>
          )}
          <button type="button" disabled={!canUndo.value} onClick={undo}>
            Undo
          </button>
          <button type="button" disabled={!canRedo.value} onClick={redo}>
            Redo
          </button>
          {!!subject.data.edits?.length && (
            <button type="button" class="quiet" onClick={() => changeTable({}, [])}>
              Discard edits
            </button>
          )}
          {subject.recipe.lines && (
            <button type="button" class="quiet" onClick={() => choose({ lines: undefined })}>
              Reset lines
            </button>
          )}
          <p class="help table-size" role="status">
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
              onLine={
                preview.choices.includes("header")
                  ? (line, use) => choose({ lines: { ...subject.recipe.lines, [line]: use } })
                  : undefined
              }
              onUse={(name, use) => choose(roleChange(subject.recipe, name, use))}
            />
            <p class="help">
              Choose a cell or a column’s name, then type, paste or tap it again. Untick a row to leave it
              out; tick a skipped line to make it a row. Your file itself is never changed.
            </p>
            {table.notes.length > 0 && (
              <ul class="reading-notes" aria-label="What was assumed">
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
