// The grid shows rows and skipped lines in the file's order. A position counts both.
import { bisectLeft, bisectRight } from "d3";

/** `rowsAbove` says, for each skipped line, how many rows come before it. */
export function positionsOf(rowsAbove: ArrayLike<number>) {
  const skipped = Int32Array.from(rowsAbove, (rows, index) => rows + index);
  const skippedAbove = (position: number) => bisectLeft(skipped, position);
  return {
    skippedCount: skipped.length,
    skippedAbove,
    isSkipped: (position: number) => skipped[skippedAbove(position)] === position,
    /** The row at `position`, or the one that follows a skipped line. */
    rowAt: (position: number) => position - skippedAbove(position),
    ofRow: (row: number) => row + bisectRight(rowsAbove, row),
  };
}

export type Positions = ReturnType<typeof positionsOf>;
