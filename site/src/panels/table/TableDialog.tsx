import { tsvParseRows } from "d3";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Edit, Fault, Recipe, Subject } from "../../protocol";
import { counted } from "../../views/numbers";
import { Dialog } from "../Dialog";
import { useAnswer } from "../useAnswer";
import { movesCells, type Place, pasted, withEdits, withName, withReading, withUse } from "./changes";
import { Grid } from "./Grid";
import { Opening, ReadingFields } from "./ReadingFields";
import "./table.css";

export { emptyTable } from "./changes";

/** Every edit travels with every request, so more than this belongs in a file. */
const MOST_PASTED = 5_000;

interface Props {
  subject: Subject;
  onChange(subject: Subject): void;
  onClose(): void;
}

const count = (subject: Subject | undefined, kind: Edit["kind"]) =>
  subject?.data.edits?.filter((edit) => edit.kind === kind).length ?? 0;
/** Shows how the file was read, and lets the user correct that and edit the cells. Changes apply at once. */
export function TableDialog({ subject: opened, onChange, onClose }: Props) {
  const [history, setHistory] = useState({ steps: [opened], now: 0 });
  const [active, setActive] = useState<Place>({ row: 0, column: 0 });
  const [remark, setRemark] = useState("");
  const body = useRef<HTMLDivElement>(null);
  const subject = history.steps[history.now];
  // Edits apply to the file's own columns, so those of annotation files stay out of sight.
  const own = useMemo(() => ({ ...subject, data: { ...subject.data, annotations: [] } }), [subject]);
  const { request, answer: preview, error } = useAnswer("tables.preview", own);
  const table = preview?.table;
  const added = (kind: Edit["kind"]) => count(subject, kind) - count(request, kind);
  const size = {
    row: (table?.row_count ?? 0) + added("add_row"),
    column: (table?.columns.length ?? 0) + added("add_column"),
  };

  function go(steps: Subject[], now: number) {
    if (!steps[now]) return;
    setHistory({ steps, now });
    setRemark("");
    onChange(steps[now]);
  }
  const change = (next: Subject) => go([...history.steps.slice(0, history.now + 1), next], history.now + 1);
  const travel = (by: number) => go(history.steps, history.now + by);
  const edit = (...edits: Edit[]) => change(withEdits(subject, edits));

  function show(place: Place) {
    setActive(place);
    body.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
  }

  function choose(choice: Recipe) {
    change(withReading(subject, choice));
    if (movesCells(choice) && subject.data.edits?.length) {
      setRemark("Your edits no longer fit, so they were set aside. Undo brings them back.");
    }
  }

  function rename(column: number, typed: string) {
    const name = typed.trim().replace(/\s+/g, " ").normalize();
    const old = table?.columns[column]?.name;
    if (!name || !old || name === old) return;
    if (table.columns.some((other) => other.name === name)) setRemark(`Another column is called “${name}”.`);
    else change(withName(subject, column, old, name));
  }

  function paste(text: string, corner: Place) {
    const block = tsvParseRows(text.slice(0, 2_000_000));
    if (text.length > 2_000_000 || block.flat().length > MOST_PASTED) {
      setRemark("That is too much to paste here. Close this and paste it on the page, as a new table.");
    } else if (block.length) {
      // On the names' row, the block's first row renames the columns.
      let next = withEdits(
        subject,
        pasted(block, corner, size).filter((e) => e.kind !== "set" || e.row >= 0),
      );
      for (const [across, name] of corner.row < 0 ? block[0].entries() : []) {
        const column = corner.column + across;
        next = withName(next, column, table?.columns[column]?.name ?? "", name.trim());
      }
      change(next);
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    event.stopPropagation();
    travel(key === "y" || event.shiftKey ? 1 : -1);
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
    <Dialog title={`Check and edit ${subject.data.file.name}`} wide onClose={onClose}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: undo works from any control inside */}
      <div ref={body} class="table-dialog" aria-busy={request !== own} onKeyDown={onKeyDown}>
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
          <button type="button" disabled={!history.now} onClick={() => travel(-1)}>
            Undo
          </button>
          <button type="button" disabled={history.now === history.steps.length - 1} onClick={() => travel(1)}>
            Redo
          </button>
          {!!subject.data.edits?.length && (
            <button
              type="button"
              class="quiet"
              onClick={() => change({ ...withReading(subject, {}), data: { ...subject.data, edits: [] } })}
            >
              Discard edits
            </button>
          )}
          <p class="help table-size" role="status">
            {remark || (table && `${counted(size.row, "row")}, ${counted(size.column, "column")}`)}
          </p>
        </div>
        {table && (
          <>
            <Grid
              subject={own}
              table={table}
              size={size}
              active={active}
              onMove={setActive}
              onEdit={edit}
              onPaste={paste}
              onRename={rename}
              onUse={(name, use) => change(withUse(subject, table.columns, name, use))}
            />
            <p class="help">
              Choose a cell or a column’s name, then type, paste or tap it again. Untick a row to leave it
              out. Your file itself is never changed.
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
