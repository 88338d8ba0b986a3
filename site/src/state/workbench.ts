// The workbench's one Session, and the changes that its controls make.
import { computed, effect, type ReadonlySignal } from "@preact/signals";
import type { Display, Edit, OddCell, Recipe } from "../protocol";
import { pinned } from "./auto";
import { withName } from "./names";
import { shownWork } from "./reducer";
import { Session } from "./session";
import { runningTask, taskOutcome } from "./tasks";
import { revised, type Workspace, withDisplay } from "./workspace";

export const session = new Session();

/** What the controls show. */
export const workspace = computed(() => session.page.value.work);
/** The work that the figure shows. It lags `workspace` while a run is going, and after one fails. */
export const shownWorkspace = computed(() => shownWork(session.page.value));

/** What the user last asked to see, so that a tick stays put while the figure catches up. */
export const wantedDisplay = computed(() => workspace.value?.display ?? {});

/** What the controls show: the user's choices over the engine's defaults, and the result that gave those. */
export const controls = computed(() => {
  const [now, shown] = [workspace.value, session.preview.value ? null : session.shown.value];
  // What the engine settled for another table says nothing about this one.
  const analysis = shown && shown.subject.data.file === now?.data.file ? shown.analysis : undefined;
  const recipe = { ...analysis?.recipe, height: undefined, ...now?.recipe };
  if (recipe.height !== undefined) recipe.k = undefined;
  return { recipe, analysis };
});

/** Keeps `data-state` on the page. It is not "ready" while a side job or an Undo may yet change the result. */
export function announceState(isTravelling?: ReadonlySignal<boolean>): void {
  effect(() => {
    const isBusy = session.state.value === "ready" && (runningTask.value || isTravelling?.value);
    document.documentElement.dataset.state = isBusy ? "working" : session.state.value;
  });
}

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

/** A field that is null, as the engine spells it, is left open. */
export function changeRecipe(change: Recipe): void {
  const set = Object.fromEntries(Object.entries(change).map(([field, value]) => [field, value ?? undefined]));
  update((now) => revised(now, set), Object.keys(change).join());
}

/** A change to the very result that is on show, whose method then stays. */
export function changeResult(change: Recipe): void {
  const analysis = session.shown.peek()?.analysis;
  if (analysis) changeRecipe(pinned(analysis, change));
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
export const openEditor = () => session.dispatch({ type: "edit", on: true });
export const editCell = (at: OddCell) => session.dispatch({ type: "edit", on: true, at });
export const closeEditor = () => session.dispatch({ type: "edit", on: false });
