// Each thing that the dialog can do, as a function from one Subject to the next.

import type { Data, Edit, PreviewColumn, Recipe, Role, Subject } from "../../protocol";
import { unlessEmpty, without } from "../../state/values";

export function emptyTable(): Data {
  const rows = [1, 2, 3, 4, 5].map((row) => `Item ${row},,\n`);
  return { file: new File(["Name,A,B\n", ...rows], "My table.csv") };
}

export function withEdits({ data, recipe }: Subject, edits: Edit[]): Subject {
  return { data: { ...data, edits: [...(data.edits ?? []), ...edits] }, recipe };
}

/** A Recipe holds only what was chosen, so "automatic" is a field that is absent. */
const defined = (recipe: Recipe) => without(recipe, []);

/** Whether the choice can move rows and columns, to which edits are tied. */
export const movesCells = (choice: Recipe) =>
  ["sheet", "separator", "header", "range", "pairs", "lines"].some((field) => field in choice);

export function withReading({ data, recipe }: Subject, choice: Recipe): Subject {
  const next = {
    ...recipe,
    ...("sheet" in choice && { header: undefined }),
    ...(("sheet" in choice || "header" in choice) && { lines: undefined }),
    ...choice,
  };
  return { data: movesCells(choice) ? { ...data, edits: [] } : data, recipe: defined(next) };
}

export type LineUse = NonNullable<Recipe["lines"]>[string];

export interface LineChange {
  line: number;
  /** The line's number among the rows, as it is or as it would be. */
  row: number;
  from: LineUse;
  to: LineUse;
}

/** Edits go by row number, so those below the line move with their rows. */
export function withLine({ data, recipe }: Subject, { line, row, from, to }: LineChange): Subject {
  const shift = Number(to === "row") - Number(from === "row");
  const edits = data.edits?.flatMap((edit): Edit[] => {
    if (!("row" in edit) || edit.row < row) return [edit];
    return edit.row === row && shift < 0 ? [] : [{ ...edit, row: edit.row + shift }];
  });
  return {
    data: edits ? { ...data, edits } : data,
    recipe: { ...recipe, lines: { ...recipe.lines, [line]: to } },
  };
}

/** A role, or "codes" for a feature whose numbers stand for categories. */
export type Use = Role | "codes";

export function withUse({ data, recipe }: Subject, all: PreviewColumn[], name: string, use: Use): Subject {
  const role = use === "codes" ? "feature" : use;
  const categories = (recipe.categories ?? []).filter((other) => other !== name);
  if (use === "codes") categories.push(name);
  const unless = (chosen?: string) => (chosen === name ? undefined : chosen);
  const rivals = role === "label" || role === "picture";
  const kept = Object.entries(recipe.roles ?? {}).filter(([, other]) => !rivals || other !== role);
  const stays = (other: string) => other !== name || role === "feature";
  const isFeature = (column: PreviewColumn) => (column.name === name ? role : column.role) === "feature";
  const next: Recipe = {
    ...recipe,
    roles: Object.fromEntries([...kept, [name, role]]),
    categories: categories.length ? categories : undefined,
    columns: recipe.columns && all.filter(isFeature).map((column) => column.name),
    label: role === "label" ? undefined : unless(recipe.label),
    truth: role === "feature" ? unless(recipe.truth) : recipe.truth,
    weights:
      recipe.weights && Object.fromEntries(Object.entries(recipe.weights).filter(([key]) => stays(key))),
    log: Array.isArray(recipe.log)
      ? unlessEmpty(recipe.log.filter((other) => other !== name || use === "feature"))
      : recipe.log,
  };
  return { data, recipe: defined(next) };
}

export interface Place {
  /** -1 for the columns' names. */
  row: number;
  /** -1 for the rows' numbers. */
  column: number;
}

/** The edits that put a block of texts at `corner`, in a table of `size` that grows to hold it. */
export function pasted(block: string[][], corner: Place, size: Place): Edit[] {
  const times = (count: number, edit: Edit) => Array<Edit>(Math.max(0, count)).fill(edit);
  const width = Math.max(...block.map((texts) => texts.length));
  return [
    ...times(corner.row + block.length - size.row, { kind: "add_row" }),
    ...times(corner.column + width - size.column, { kind: "add_column", name: "" }),
    ...block.flatMap((texts, down) =>
      texts.map(
        (text, across): Edit => ({
          kind: "set",
          row: corner.row + down,
          column: corner.column + across,
          text,
        }),
      ),
    ),
  ];
}
