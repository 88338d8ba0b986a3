import type { Recipe, Role, Subject } from "./common";

export type ReadingField = "sheet" | "separator" | "encoding" | "header" | "decimal";

export interface PreviewColumn {
  name: string;
  /** With the Recipe's corrections. */
  role: Role;
  kind: "number" | "category" | "text" | "date";
  missing: number;
}

/** A cell that stops its column from being clustered. */
export interface Fault {
  column: number;
  row: number;
  message: string;
  /** True for a word among numbers; false for a number that could be read in two ways. */
  stray: boolean;
}

/** The table as read and edited, before any transposing. */
export interface PreviewTable {
  row_count: number;
  columns: PreviewColumn[];
  is_distances: boolean;
  faults: Fault[];
  notes: string[];
}

export interface Preview {
  /** Why there is no table. */
  problem: string | null;
  table: PreviewTable | null;
  /** What was chosen or found. */
  reading: { [Field in ReadingField]: NonNullable<Recipe[Field]> | null };
  /** The fields that apply to this format. */
  choices: ReadingField[];
  sheets: string[];
  /** The file's first lines, with their numbers. */
  opening: [line: number, text: string][];
}

export interface CellWindow {
  /** Column by column. */
  texts: string[][];
  /** For each column, the rows that hold a word among its numbers. */
  strays: number[][];
  left_out: number[];
}

export type Span = [start: number, stop: number];

export interface TableOperations {
  "tables.preview": (request: Subject) => Preview;
  "tables.cells": (request: Subject & { rows: Span; columns: Span }) => CellWindow;
}
