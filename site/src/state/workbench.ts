// The workbench's one piece of state, the Workspace, and the ways to change it.
import { batch, computed, signal } from "@preact/signals";
import type { CallOptions } from "../engine/client";
import type { Recipe, Subject } from "../protocol";
import { withCarriedChoices } from "./columns";
import type { Display } from "./fragment";
import { amend, record, rewrite } from "./history";
import { detachNames, withName } from "./names";
import { Session, type Shown } from "./session";
import { settledOf, storeProjectSoon, verified } from "./storage/reopen";
import { copyId, saveWorkspace, startCopy } from "./storage/store";
import { taskOutcome } from "./tasks";
import { same } from "./values";
import { hasSameTree, OWN, subjectOf, type Workspace, withData, withRecipe } from "./workspace";

export const session = new Session();

/** What the controls show. */
export const workspace = signal<Workspace | null>(null);
const lastGood = signal<Workspace | null>(null);

/** Work that was put aside, and that the user may want back: a refused table, or a cancelled run. */
export const setAside = signal<{ workspace: Workspace; problem?: string } | null>(null);
/** Something that the page did unasked, perhaps with another way that the user can take. */
export const notice = signal<{ text: string; offer?: { title: string; workspace: Workspace } } | null>(null);
export const editing = signal(false);
export const storageFailed = signal(false);

/** The work that the figure shows. It lags `workspace` while a run is going, and after one fails. */
export const shownWorkspace = computed(() => {
  const subject = session.shown.value?.subject;
  const now = workspace.value;
  return subject?.data === now?.data && same(subject?.recipe, now?.recipe) ? now : lastGood.value;
});

export const pageState = computed(() => (setAside.value?.problem ? "error" : session.state.value));

function store(next: Workspace): void {
  saveWorkspace(next).then(
    () => (storageFailed.value = false),
    () => (storageFailed.value = true),
  );
}

/** Own tables get the id under which they are stored. */
function addressed(next: Workspace): Workspace {
  const isOwn = next.source === OWN || next.source.work;
  return isOwn ? { ...next, source: { work: startCopy(next.tableId) } } : next;
}

/** Puts `next` in the place of the present step. */
function replaceStep(next: Workspace): Workspace {
  const step = next.source === OWN || copyId(next.tableId) ? addressed(next) : next;
  amend(step);
  store(step);
  return step;
}

/** A new file that fails is put aside, so that the controls go back to the figure on screen. */
function setAsideIfRefused(): void {
  const [failed, good, problem] = [workspace.peek(), lastGood.peek(), session.error.peek()];
  if (!failed || !good || !problem || !session.refused.peek() || editing.peek()) return;
  if (failed.tableId === good.tableId || failed.data.edits?.length) return;
  batch(() => {
    goBack();
    setAside.value = { workspace: failed, problem };
  });
}

/** Asks the engine which Recipe fits, after stored work was opened or the table changed. */
async function fitted(next: Workspace, options: CallOptions): Promise<Workspace> {
  if (next.unverified) {
    const kept = await verified(next, options);
    if (kept.data !== next.data) {
      const afresh = { ...next, ...detachNames(next), unverified: undefined, settled: undefined };
      notice.value = {
        text: "Covey has changed, and would now find other clusters in this file. These are the ones that you had.",
        offer: { title: "Cluster the file afresh", workspace: afresh },
      };
    }
    return kept;
  }
  const { carried, note } = await withCarriedChoices(next, options);
  if (note) notice.value = { text: note };
  return carried;
}

/** Shows `next`, adding nothing to the history. */
function run(next: Workspace): Promise<void> {
  setAside.value = null;
  return fitAndShow(next);
}

/** Leaves `setAside` alone, since Cancel sets that while the last result is on its way back. */
async function fitAndShow(next: Workspace): Promise<void> {
  batch(() => {
    if (workspace.peek()?.tableId !== next.tableId) notice.value = taskOutcome.value = null;
    workspace.value = next;
    if (next.source.sample) lastGood.value ??= next;
  });
  if (next.unverified || next.columnsOf) {
    const ready = await session.attempt("Reading the table", (options) => fitted(next, options));
    if (!ready) return workspace.peek() === next ? setAsideIfRefused() : undefined;
    const isUnchanged = ready.data === next.data && same(ready.recipe, next.recipe);
    if (isUnchanged) amend(ready);
    return fitAndShow(isUnchanged ? ready : replaceStep(ready));
  }
  const { display, source } = next;
  const shown = await session.show({
    subject: subjectOf(next),
    display,
    sample: source.sample,
    naming: next,
  });
  if (workspace.peek() !== next) return;
  if (shown) finish(next, shown);
  else setAsideIfRefused();
}

/** Takes into the step what the engine decided: where the names go, and the Recipe's defaults. */
function finish(next: Workspace, { naming, analysis }: Shown): void {
  const settled = settledOf(analysis);
  const done = naming === next && same(settled, next.settled) ? next : { ...next, ...naming, settled };
  // Stored work that was only opened, as from a bookmark, is not copied.
  const copy = copyId(next.tableId);
  const isStored = copy && (next.source.work ?? copy) === copy;
  if (done !== next) amend(done);
  if (done !== next && isStored) store(done);
  batch(() => {
    workspace.value = lastGood.value = done;
  });
  if (isStored) storeProjectSoon(done);
}

/** Shows what the address names. Stored work is not written again until it changes. */
export function showOpened(opened: Workspace): void {
  const step = opened.source === OWN ? addressed(opened) : opened;
  rewrite(step);
  if (step !== opened) store(step);
  run(step);
}

/** Shows the step that Back or Forward led to, and stores it, so that what was undone stays undone. */
export function showVisited(visited: Workspace): void {
  if (visited.tableId !== workspace.peek()?.tableId) editing.value = false;
  rewrite(visited);
  run(replaceStep(visited));
}

/** Shows `next` as a step that can be undone. Steps of one `gesture` in quick succession count as one. */
export function commit(next: Workspace, gesture?: string): void {
  const step = addressed(next);
  record(step, gesture);
  store(step);
  run(step);
}

function update(change: (now: Workspace) => Workspace, gesture: string): void {
  const now = workspace.peek();
  if (now) commit(change(now), gesture);
}

/** As `withRecipe`. A height means nothing on another tree, so that is cut into as many clusters instead. */
export function withChange(now: Workspace, change: Recipe): Workspace {
  const [next, shown] = [withRecipe(now, change), session.shown.peek()];
  const isCarried = next.recipe.height !== undefined && change.height === undefined;
  if (!isCarried || shown?.subject.data.file !== now.data.file || hasSameTree(now.recipe, next.recipe))
    return next;
  return withRecipe(now, { ...change, k: shown.analysis.clusters.count });
}

export function changeRecipe(change: Recipe): void {
  update((now) => withChange(now, change), Object.keys(change).join());
}

export function changeDisplay(change: Display): void {
  update((now) => ({ ...now, display: { ...now.display, ...change } }), "");
}

/** `now` with this table and this whole Recipe. */
export function withSubject(now: Workspace, { data, recipe }: Subject): Workspace {
  const fields = Object.keys({ ...now.recipe, ...recipe }) as (keyof Recipe)[];
  const changed = fields.filter((field) => !same(now.recipe[field], recipe[field]));
  const change = Object.fromEntries(changed.map((field) => [field, recipe[field]]));
  return { ...withChange(withData(now, data), change), columnsOf: now.columnsOf ?? subjectOf(now) };
}

/** Takes over the table and Recipe as the table's dialog left them. */
export function changeSubject(subject: Subject): void {
  update((now) => withSubject(now, subject), "table");
}

export function renameCluster(cluster: number, name: string): void {
  update((now) => ({ ...now, ...withName(now, cluster, name) }), `name ${cluster}`);
}

/** Gives a spare name to `cluster` or, without one, discards it. */
export function resolveSpareName(index: number, cluster?: number): void {
  update((now) => {
    const rest = { ...now, spare_names: now.spare_names.toSpliced(index, 1) };
    return cluster === undefined
      ? rest
      : { ...rest, ...withName(rest, cluster, now.spare_names[index].text) };
  }, "");
}

/** Returns the controls to the result on screen. Edited cells stay. */
export function goBack(): void {
  const [now, good] = [workspace.peek(), lastGood.peek()];
  if (!now || !good) return;
  const back = now.data.file === good.data.file ? withData(good, now.data) : good;
  rewrite(back);
  run(replaceStep(back));
}

/** After a crash or a Cancel. */
export function runAgain(): void {
  const now = workspace.peek();
  if (now) run(now);
}

export function cancel(): void {
  const stopped = workspace.peek();
  batch(() => {
    session.cancel();
    if (!stopped || !lastGood.peek()) session.fail("Cancelled before there was a result.");
    else goBack();
    if (stopped && stopped !== lastGood.peek() && !session.error.peek())
      setAside.value = { workspace: stopped };
  });
}

export function openEditor(): void {
  const refused = setAside.peek();
  editing.value = true;
  if (refused?.problem) commit(refused.workspace);
}

export function closeEditor(): void {
  editing.value = false;
  setAsideIfRefused();
}
