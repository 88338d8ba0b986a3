// The selected points, shared by the figures, the cluster list and the table of rows.
import { computed, signal } from "@preact/signals";
import type { Selection } from "../views/view";
import type { Shown } from "./answers";
import { session } from "./workbench";

const chosen = signal<{ flags: Selection; in: Shown | null }>({ flags: null, in: null });

function samePoints(a: Shown, b: Shown): boolean {
  const [rows, otherRows] = [a.analysis.rows, b.analysis.rows];
  return (
    a.subject.data.file === b.subject.data.file &&
    a.subject.recipe.sheet === b.subject.recipe.sheet &&
    a.subject.recipe.transpose === b.subject.recipe.transpose &&
    a.analysis.row_count === b.analysis.row_count &&
    rows.length === otherRows.length &&
    (rows.length === a.analysis.row_count || rows.every((row, point) => row === otherRows[point]))
  );
}

/** A selection outlives a change of k or method, so that one can see where its points went. */
export const selection = computed<Selection>(() => {
  const { flags, in: then } = chosen.value;
  const now = session.shown.value;
  return flags && then && now && samePoints(then, now) ? flags : null;
});

export function select(flags: Selection): void {
  chosen.value = { flags, in: session.shown.peek() };
}

export function pointsOf(flags: Uint8Array): Int32Array {
  const points = new Int32Array(flags.length);
  let count = 0;
  for (let point = 0; point < flags.length; point++) if (flags[point]) points[count++] = point;
  return points.slice(0, count);
}
