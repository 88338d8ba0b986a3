// biome-ignore-all lint/a11y: these are parts of one ARIA grid, which takes the keys for them
import type { ComponentChild } from "preact";
import type { PreviewTable, SkippedLine } from "../../protocol";
import { formatCount } from "../../views/numbers";
import type { Place } from "./changes";
import type { Cells } from "./useCells";

interface Props {
  table: PreviewTable;
  cells: Cells;
  position: number;
  /** Those in sight, and what stands in for the ones to their left. */
  columns: number[];
  spacer: ComponentChild;
  /** A cell's attributes, and what it shows. */
  cell(place: Place): object;
  content(place: Place): ComponentChild;
}

export function TableRow({
  table,
  cells,
  position,
  columns,
  spacer,
  cell,
  content,
  row,
}: Props & { row: number }) {
  return (
    <div role="row" aria-rowindex={position + 2} class={cells.isLeftOut(row) ? "left-out" : undefined}>
      <div role="rowheader" class="side" {...cell({ row: position, column: -1 })}>
        <span role="checkbox" aria-checked={!cells.isLeftOut(row)} aria-label={`Use row ${row + 1}`} />
        {row + 1}
      </div>
      {spacer}
      {columns.map((column) => (
        <div
          key={column}
          role="gridcell"
          data-kind={table.columns[column]?.kind}
          data-role={table.columns[column]?.role}
          class={cells.isEdited(row, column) ? "edited" : undefined}
          aria-invalid={cells.isStray(row, column) || undefined}
          {...cell({ row: position, column })}
        >
          {content({ row: position, column })}
        </div>
      ))}
      {cells.whyAside(row) && <Why text={cells.whyAside(row) ?? ""} />}
    </div>
  );
}

interface SkippedProps extends Props {
  /** Undefined until it has come from the engine. */
  skipped?: SkippedLine;
  activeColumn: number;
}

/** A line that does not fit the columns, such as a title, is one cell across them all. */
export function SkippedRow({
  table,
  position,
  columns,
  spacer,
  cell,
  content,
  skipped,
  activeColumn,
}: SkippedProps) {
  const { line = 0, last_line = 0, reason = "", texts = null } = skipped ?? {};
  const lines =
    last_line > line ? `Lines ${formatCount(line)}–${formatCount(last_line)}` : `Line ${formatCount(line)}`;
  return (
    <div role="row" aria-rowindex={position + 2} class="skipped">
      <div role="rowheader" class="side" {...cell({ row: position, column: -1 })}>
        <span role="checkbox" aria-checked={false} aria-label={`Make line ${line} a row`} />
      </div>
      {texts && spacer}
      {(texts ? columns : [Math.max(0, activeColumn)]).map((column) => (
        <div
          key={texts ? column : "whole"}
          role="gridcell"
          class={texts ? undefined : "whole"}
          data-kind={texts ? table.columns[column]?.kind : undefined}
          {...cell({ row: position, column })}
        >
          {content({ row: position, column })}
        </div>
      ))}
      {skipped && <Why prefix={`${lines}: `} text={reason} />}
    </div>
  );
}

/** Stays in sight at the end of a line, however the grid is scrolled. */
function Why({ prefix = "", text }: { prefix?: string; text: string }) {
  return (
    <div class="reason" role="gridcell" title={prefix + text}>
      <span>
        <span class="line-number">{prefix}</span>
        {text}
      </span>
    </div>
  );
}
