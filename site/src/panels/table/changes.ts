// Each thing that the dialog can do, spelled as a change to the Recipe or as edits.

import type { Data, Edit, Recipe, Role } from "../../protocol";
import { unlessEmpty } from "../../state/values";

export function emptyTable(): Data {
  const rows = [1, 2, 3, 4, 5].map((row) => `Item ${row},,\n`);
  return { file: new File(["Name,A,B\n", ...rows], "My table.csv") };
}

export type LineUse = NonNullable<Recipe["lines"]>[string];

/** A role, or "codes" for a feature whose numbers stand for categories. */
export type Use = Role | "codes";

export function roleChange({ roles, categories = [] }: Recipe, name: string, use: Use): Recipe {
  const others = categories.filter((other) => other !== name);
  return {
    roles: { ...roles, [name]: use === "codes" ? "feature" : use },
    categories: unlessEmpty(use === "codes" ? [...others, name] : others),
  };
}

/** What edits know a row by. `lines` may lack the rows that were added last, which count down from -1. */
export function lineOf(lines: ArrayLike<number>, row: number): number {
  return lines[row] ?? Math.min(lines[lines.length - 1], 0) - (row - lines.length) - 1;
}

export interface Place {
  /** -1 for the columns' names. */
  row: number;
  /** -1 for the rows' numbers. */
  column: number;
}

/** The edits that put a block of texts at `corner`, in a table of `size` that grows to hold it. */
export function pasted(block: string[][], corner: Place, size: Place, lines: ArrayLike<number>): Edit[] {
  const times = (count: number, edit: Edit) => Array<Edit>(Math.max(0, count)).fill(edit);
  const width = Math.max(...block.map((texts) => texts.length));
  return [
    ...times(corner.row + block.length - size.row, { kind: "add_row" }),
    ...times(corner.column + width - size.column, { kind: "add_column", name: "" }),
    ...block.flatMap((texts, down) =>
      texts.map((text, across): Edit => {
        const [row, column] = [corner.row + down, corner.column + across];
        return row < 0
          ? { kind: "rename", column, name: text.trim() }
          : { kind: "set", line: lineOf(lines, row), column, text };
      }),
    ),
  ];
}
