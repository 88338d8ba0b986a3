// biome-ignore-all lint/a11y: one focusable ARIA grid takes the keys for all its cells
import { range } from "d3";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Edit, PreviewTable, Recipe, Subject } from "../../protocol";
import { useVirtualRows } from "../useVirtualRows";
import { type LineUse, lineOf, type Place, roleChange } from "./changes";
import { CellEditor, ColumnRole, LineChoice, Reason } from "./GridParts";
import type { Positions } from "./positions";
import { useCells } from "./useCells";

const ROW = 32;
const HEAD = 88;
const COLUMN = 152;
const SIDE = 72;
const SIZES = {
  "--row": `${ROW}px`,
  "--head": `${HEAD}px`,
  "--column": `${COLUMN}px`,
  "--side": `${SIDE}px`,
};

interface Props {
  subject: Subject;
  table: PreviewTable;
  /** Ahead of `table` while rows and columns that were just added are on their way. */
  size: Place;
  positions: Positions;
  /** Its `row` is a position, which counts skipped lines too. */
  active: Place;
  onMove(place: Place): void;
  onEdit(edit: Edit): void;
  onPaste(text: string, corner: Place): void;
  onRename(column: number, name: string): void;
  onChoose(change: Recipe): void;
  /** Whether the user may say what each line of the file is. */
  hasLines: boolean;
}

const clamp = (value: number, count: number) => Math.max(-1, Math.min(value, count - 1));

/** A spreadsheet that draws only the rows and columns in sight. */
export function Grid({ subject, table, positions, onMove, onEdit, onChoose, ...props }: Props) {
  const id = useId();
  const size = { ...props.size, row: props.size.row + positions.skippedCount };
  const { rowAt, isSkipped, skippedAbove } = positions;
  const { ref, start, stop, above, below, scrollTo } = useVirtualRows(size.row, ROW);
  const [left, setLeft] = useState(0);
  const [editing, setEditing] = useState<string | null>(null);
  // As in a spreadsheet, Enter goes back to the column where a run of Tabs began.
  const run = useRef<{ from: number; at: Place } | null>(null);
  const first = Math.max(0, Math.min(left, size.column) - 1);
  const last = Math.min(size.column, first + Math.ceil(innerWidth / COLUMN) + 3);
  const columns = range(first, last);
  const cells = useCells(subject, table.lines, positions, {
    positions: [start, stop],
    columns: [first, last],
  });
  const skippedAt = (position: number) =>
    isSkipped(position) ? cells.skipped(skippedAbove(position)) : undefined;
  const active = { row: clamp(props.active.row, size.row), column: clamp(props.active.column, size.column) };
  const idOf = ({ row, column }: Place) => `${id}-${row}-${column}`;
  const lineAt = (position: number) =>
    isSkipped(position) ? (skippedAt(position)?.line ?? 0) : lineOf(table.lines, rowAt(position));

  function textOf({ row, column }: Place) {
    if (row < 0) return table.columns[column]?.name;
    if (!isSkipped(row)) return cells.text(rowAt(row), column);
    const skipped = skippedAt(row);
    return skipped && (cells.skippedText(skipped, column) ?? skipped.text);
  }

  function lineUse(position: number): LineUse {
    return !isSkipped(position) ? "row" : skippedAt(position)?.is_annotation ? "annotation" : "skip";
  }

  function chooseLine(position: number, use: LineUse) {
    const line = lineAt(position);
    if (props.hasLines && line > 0) onChoose({ lines: { ...subject.recipe.lines, [line]: use } });
  }

  useLayoutEffect(() => {
    const grid = ref.current as HTMLElement;
    const [frame, box] = [grid, document.getElementById(idOf({ row: active.row, column: -1 }))].map(
      (element) => element?.getBoundingClientRect(),
    );
    if (active.row >= 0) {
      const fitting = (grid.clientHeight - HEAD) / ROW - 1;
      if (box && frame ? box.top < frame.top + HEAD : active.row < start) scrollTo(active.row);
      else if (!box || !frame || box.bottom > frame.top + grid.clientHeight) scrollTo(active.row - fitting);
    }
    const x = active.column * COLUMN;
    if (x >= 0)
      grid.scrollLeft = Math.min(x, Math.max(grid.scrollLeft, x + COLUMN + SIDE - grid.clientWidth));
  }, [props.active]);

  function set(place: Place, text: string) {
    // A one-line editor drops a cell's line breaks, which alone is no edit.
    if (text === textOf(place)?.replace(/[\r\n]/g, "")) return;
    if (place.row < 0) props.onRename(place.column, text);
    else if (!isSkipped(place.row))
      onEdit({ kind: "set", line: lineAt(place.row), column: place.column, text });
  }

  function activate(place: Place) {
    const row = rowAt(place.row);
    if (isSkipped(place.row)) {
      if (place.column < 0) chooseLine(place.row, "row");
    } else if (place.column >= 0) setEditing(textOf(place) ?? null);
    else if (row >= 0) onEdit({ kind: "leave_out", line: lineAt(place.row), out: !cells.isLeftOut(row) });
  }

  function step(down: number, across: number): Place {
    const place = {
      row: clamp(active.row + down, size.row),
      column: clamp(active.column + across, size.column),
    };
    onMove(place);
    return place;
  }

  function goOn(down: number, across: number) {
    const from = run.current?.at === props.active ? run.current.from : active.column;
    const at = step(down, down ? from - active.column : across);
    run.current = across ? { from, at } : null;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== ref.current) return;
    const command = event.ctrlKey || event.metaKey;
    const page = Math.max(1, stop - start - 9);
    const moves: Record<string, [number, number]> = {
      ArrowDown: [1, 0],
      ArrowUp: [-1, 0],
      ArrowRight: [0, 1],
      ArrowLeft: [0, -1],
      PageDown: [page, 0],
      PageUp: [-page, 0],
      Home: [command ? -active.row : 0, -active.column],
      End: [command ? size.row : 0, size.column],
    };
    const inCell = active.column >= 0 && !isSkipped(active.row);
    if (moves[event.key]) step(...moves[event.key]);
    else if (["Enter", "F2", " "].includes(event.key)) activate(active);
    else if (["Delete", "Backspace"].includes(event.key) && inCell && active.row >= 0) set(active, "");
    else if (event.key.length === 1 && !command && inCell) setEditing(event.key);
    else return;
    event.preventDefault();
  }

  function onClipboard(event: ClipboardEvent) {
    if (editing !== null || active.column < 0) return;
    event.preventDefault();
    if (event.type === "copy") event.clipboardData?.setData("text/plain", textOf(active) ?? "");
    else if (!isSkipped(active.row)) {
      props.onPaste(event.clipboardData?.getData("text/plain") ?? "", { ...active, row: rowAt(active.row) });
    }
  }

  const isActive = ({ row, column }: Place) => row === active.row && column === active.column;
  const cell = (place: Place) => ({
    id: idOf(place),
    "aria-colindex": place.column + 2,
    "aria-selected": isActive(place),
    onClick({ target }: MouseEvent) {
      if ((target as Element).closest("select, .cell-editor")) return;
      ref.current?.focus({ preventScroll: true });
      if (isActive(place) || place.column < 0) activate(place);
      onMove(place);
    },
  });
  const content = (place: Place) =>
    editing !== null && isActive(place) ? (
      <CellEditor
        label={`${place.row < 0 ? "Name" : `Row ${rowAt(place.row) + 1}`} of ${table.columns[place.column]?.name ?? "the new column"}`}
        start={editing}
        onEnd={(text, onward) => {
          setEditing(null);
          if (text !== null) set(place, text);
          if (!onward) return;
          ref.current?.focus({ preventScroll: true });
          goOn(...onward);
        }}
      />
    ) : (
      <span class="cell-text clip" title={textOf(place)?.slice(0, 300)}>
        {textOf(place)?.slice(0, 80)}
      </span>
    );
  const spacer = <div style={{ width: `${first * COLUMN}px` }} />;
  const inSight = columns.includes(active.column) || active.column < 0;

  /** A row of the table, or a skipped line. One that does not fit the columns, such as a title, is one cell. */
  function line(position: number) {
    const [row, skipped] = [isSkipped(position) ? -1 : rowAt(position), skippedAt(position)];
    const isWhole = row < 0 && !skipped?.texts;
    const isUsed = row >= 0 && !cells.isLeftOut(row);
    const tick = row < 0 ? `Make line ${skipped?.line ?? 0} a row` : `Use row ${row + 1}`;
    const reason = row < 0 ? skipped?.reason : cells.whyAside(row);
    return (
      <div
        key={position}
        role="row"
        aria-rowindex={position + 2}
        class={row < 0 ? "skipped" : isUsed ? "" : "left-out"}
      >
        <div role="rowheader" class="side" {...cell({ row: position, column: -1 })}>
          <input type="checkbox" checked={isUsed} aria-label={tick} tabIndex={-1} />
          {row >= 0 && row + 1}
        </div>
        {!isWhole && spacer}
        {(isWhole ? [Math.max(0, active.column)] : columns).map((column) => (
          <div
            key={column}
            role="gridcell"
            data-kind={isWhole ? "whole" : table.columns[column]?.kind}
            data-role={table.columns[column]?.role}
            class={row >= 0 && cells.isEdited(row, column) ? "edited" : undefined}
            aria-invalid={cells.isStray(row, column) || undefined}
            {...cell({ row: position, column })}
          >
            {content({ row: position, column })}
          </div>
        ))}
        {reason && <Reason text={reason} lines={skipped} />}
      </div>
    );
  }

  const grid = (
    <div
      ref={ref}
      class="framed table-grid"
      role="grid"
      tabIndex={0}
      aria-label="Cells"
      aria-rowcount={size.row + 1}
      aria-colcount={size.column + 1}
      aria-activedescendant={
        inSight && (active.row < 0 || (active.row >= start && active.row < stop)) ? idOf(active) : undefined
      }
      style={{ ...SIZES, "--width": `${SIDE + size.column * COLUMN}px` }}
      onScroll={(event) => setLeft(Math.floor(event.currentTarget.scrollLeft / COLUMN))}
      onKeyDown={onKeyDown}
      onCopy={onClipboard}
      onPaste={onClipboard}
    >
      <div role="row" aria-rowindex={1} class="names">
        <div role="columnheader" class="side" {...cell({ row: -1, column: -1 })}>
          Use row
        </div>
        {spacer}
        {columns.map((column) => (
          <div key={column} role="columnheader" {...cell({ row: -1, column })}>
            {content({ row: -1, column })}
            {table.columns[column] && (
              <ColumnRole
                column={table.columns[column]}
                disabled={table.is_distances}
                tabbable={column === active.column}
                coded={subject.recipe.categories?.includes(table.columns[column].name) ?? false}
                onChange={(use) => onChoose(roleChange(subject.recipe, table.columns[column].name, use))}
              />
            )}
          </div>
        ))}
      </div>
      <div style={{ height: `${above}px` }} />
      {range(start, stop).map(line)}
      <div style={{ height: `${below}px` }} />
    </div>
  );
  return (
    <>
      {props.hasLines && (
        <LineChoice
          line={active.row < 0 ? 0 : Math.max(0, lineAt(active.row))}
          value={lineUse(active.row)}
          onChange={(use) => chooseLine(active.row, use)}
        />
      )}
      {grid}
    </>
  );
}
