// The workbench's one Session, and the changes that its controls make.
import { computed, effect } from "@preact/signals";
import type { Edit, OddCell, Recipe } from "../protocol";
import type { Display } from "./fragment";
import { withName } from "./names";
import { shownWork } from "./reducer";
import { Session } from "./session";
import { taskOutcome } from "./tasks";
import { revised, type Workspace, withDisplay } from "./workspace";

export const session = new Session();

/** What the controls show. */
export const workspace = computed(() => session.page.value.work);
/** The work that the figure shows. It lags `workspace` while a run is going, and after one fails. */
export const shownWorkspace = computed(() => shownWork(session.page.value));

const tableId = computed(() => workspace.value?.tableId);
effect(() => {
  if (tableId.value) taskOutcome.value = null;
});
// A gesture lasts from a press, or from entering a field, to the next.
for (const type of ["pointerdown", "click", "focusout"])
  addEventListener(type, () => session.dispatch({ type: "release" }), true);

/** Shows `work` as a step that can be undone. */
export const commit = (work: Workspace) => session.dispatch({ type: "change", work });

function update(change: (now: Workspace) => Workspace, gesture?: string): void {
  const now = workspace.peek();
  if (now) session.dispatch({ type: "change", work: change(now), gesture });
}

export function changeRecipe(change: Recipe): void {
  update((now) => revised(now, change), Object.keys(change).join());
}

export function changeDisplay(change: Display): void {
  update((now) => withDisplay(now, change));
}

/** From the table's dialog. `edits` are all that there are. */
export function changeTable(change: Recipe, edits?: Edit[]): void {
  update((now) => revised(now, change, edits ? { ...now.data, edits } : now.data));
}

export function renameCluster(cluster: number, name: string): void {
  update((now) => ({ ...now, ...withName(now, cluster, name) }), "names");
}

/** Gives a spare name to `cluster` or, without one, discards it. */
export function resolveSpareName(index: number, cluster?: number): void {
  update((now) => {
    const rest = { ...now, spare_names: now.spare_names.toSpliced(index, 1) };
    return cluster === undefined
      ? rest
      : { ...rest, ...withName(rest, cluster, now.spare_names[index].text) };
  });
}

export const goBack = () => session.dispatch({ type: "back" });
export const tryAgain = () => session.dispatch({ type: "retry" });
export const cancel = () => session.dispatch({ type: "cancel" });
export const openEditor = () => session.dispatch({ type: "edit", on: true });
export const editCell = (at: OddCell) => session.dispatch({ type: "edit", on: true, at });
export const closeEditor = () => session.dispatch({ type: "edit", on: false });
