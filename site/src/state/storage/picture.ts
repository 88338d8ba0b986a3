// The last picture of stored work, so that coming back to it shows something before Python has loaded.
import { computed, effect } from "@preact/signals";
import type { Shown } from "../answers";
import { session, shownWorkspace, workspace } from "../workbench";
import { subjectOf, type Workspace } from "../workspace";
import { choicesOf, snapshotOf, subjectKey } from "./snapshot";
import { copyId, loadResult, saveResult } from "./store";

/** Holds a hash of the engine's sources. The build sets it. */
declare const FIRST_ANSWERS: string;

type Picture = Pick<Shown, "analysis" | "drawing">;

/** Past this, copying the arrays into storage would hold up the page. */
const MOST_ROWS = 200_000;
const DELAY_MS = 300;

/** The same for two that are drawn alike. Another build's answers may have another shape. */
function pictureKey(of: Workspace): string {
  const snapshot = snapshotOf(of);
  return JSON.stringify([FIRST_ANSWERS, subjectKey(snapshot), choicesOf({ ...snapshot, names: [] })]);
}

async function showStored(opened: Workspace, job: number): Promise<void> {
  const picture = await loadResult<Picture>("picture", snapshotOf(opened), pictureKey(opened));
  if (!picture || session.shown.peek()?.live) return;
  const { display } = opened;
  const shown = { ...picture, subject: subjectOf(opened), display, naming: opened, live: false };
  session.dispatch({ type: "pictured", shown, job });
}

/** Stores each result once the user pauses, and shows it when that work is next opened. */
export function keepPictures(): void {
  const checking = computed(() => session.page.value.phase.name === "checking" && session.page.value.job);
  effect(() => {
    if (checking.value) showStored(workspace.peek() as Workspace, checking.value).catch(() => {});
  });
  effect(() => {
    const [shown, of] = [session.shown.value, shownWorkspace.value];
    if (session.state.value !== "ready" || !shown || !of || !copyId(of.tableId)) return;
    if (shown.analysis.row_count > MOST_ROWS) return;
    const picture: Picture = { analysis: shown.analysis, drawing: shown.drawing };
    const save = () => saveResult("picture", snapshotOf(of), pictureKey(of), picture).catch(() => {});
    const timer = setTimeout(save, DELAY_MS);
    return () => clearTimeout(timer);
  });
}
