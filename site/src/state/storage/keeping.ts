// Writes each state of the workbench to the browser's history, and the user's own tables to its storage.
import { signal } from "@preact/signals";
import type { PageEvent, PageState } from "../reducer";
import { OWN } from "../workspace";
import { addEntry, fillEntry } from "./history";
import { storeProjectSoon } from "./reopen";
import { noteSettled, settledOf } from "./snapshot";
import { copyId, saveWorkspace, startCopy } from "./store";

export const storageFailed = signal(false);

/** Returns `state`, with its table under the name that it is stored by. */
export function keep(state: PageState, before: PageState, event: PageEvent): PageState {
  let { work } = state;
  const isStep = state.steps > before.steps;
  const result = state.phase.name === "ready" && before.phase.name !== "ready" && state.shown?.analysis;
  const arrival =
    event.type === "arrive" ? event.arrival : before.phase.name === "opening" && before.phase.arrival;
  if (!work || (work === before.work && !isStep && !result && event.type !== "arrive")) return state;

  // Stored work that was only opened, as from a bookmark, is not copied.
  const isTouched = isStep || arrival === "visit";
  if (work.source === OWN || (work.source.work && isTouched)) {
    const id = startCopy(work.tableId);
    if (id !== work.source.work) work = { ...work, source: { work: id } };
  }
  if (result) noteSettled(work, settledOf(result));
  if (isStep) addEntry();
  fillEntry(work, state.phase.name !== "checking", event.type === "change" && !isStep);

  // An edit to a sample that was undone is undone in storage too.
  const copy = copyId(work.tableId);
  if (copy && (work.source.work ?? copy) === copy) {
    saveWorkspace(work).then(
      () => (storageFailed.value = false),
      () => (storageFailed.value = true),
    );
    if (result) storeProjectSoon(work);
  }
  return { ...state, work };
}
