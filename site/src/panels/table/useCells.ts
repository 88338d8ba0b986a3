import { useMemo } from "preact/hooks";
import type { SkippedLine, Subject } from "../../protocol";
import type { Span } from "../../views/parts/geometry";
import { useAnswer } from "../useAnswer";
import { lineOf } from "./changes";
import type { Positions } from "./positions";

type Sight = { positions: Span; columns: Span };

/** Widened to whole steps, so that a short scroll asks for nothing. */
function around([start, stop]: number[], step: number): Span {
  return [Math.max(0, Math.floor(start / step - 1) * step), Math.ceil(stop / step + 1) * step];
}

/** The cells in sight. An edit shows at once, without waiting for the engine. */
export function useCells(subject: Subject, lines: ArrayLike<number>, positions: Positions, sight: Sight) {
  const rows = around(sight.positions.map(positions.rowAt), 25);
  const skipped = around(sight.positions.map(positions.skippedAbove), 25);
  const columns = around(sight.columns, 4);
  const wanted = useMemo(
    () => ({ ...subject, rows, columns, skipped }),
    [subject, ...rows, ...columns, ...skipped],
  );
  const { answered: request, answer } = useAnswer("tables.cells", wanted);

  const typed = useMemo(() => {
    const [texts, out] = [new Map<string, string>(), new Map<number, boolean>()];
    for (const edit of subject.data.edits ?? []) {
      if (edit.kind === "set") texts.set(`${edit.line},${edit.column}`, edit.text);
      if (edit.kind === "leave_out") out.set(edit.line, edit.out);
    }
    return { texts, out };
  }, [subject.data.edits]);

  const [top, left] = request ? [request.rows[0], request.columns[0]] : [0, 0];
  return {
    /** Undefined until it has come from the engine. */
    text: (row: number, column: number): string | undefined =>
      typed.texts.get(`${lineOf(lines, row)},${column}`) ?? answer?.texts[column - left]?.[row - top],
    isEdited: (row: number, column: number) => typed.texts.has(`${lineOf(lines, row)},${column}`),
    isStray: (row: number, column: number) => answer?.strays[column - left]?.includes(row) ?? false,
    isLeftOut: (row: number) => typed.out.get(lineOf(lines, row)) ?? answer?.left_out.includes(row) ?? false,
    whyAside: (row: number) => answer?.set_aside[row - (request?.rows[0] ?? 0)],
    skipped: (index: number): SkippedLine | undefined =>
      answer?.skipped[index - (request?.skipped?.[0] ?? 0)],
    skippedText: ({ texts }: SkippedLine, column: number) => texts?.[column - left],
  };
}
