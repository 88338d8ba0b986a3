// The workbench's one piece of state, the Workspace, and the ways to change it.
import { batch, computed, signal } from "@preact/signals";
import type { Recipe, Subject } from "../protocol";
import type { Display } from "./fragment";
import { amend, record, rewrite } from "./history";
import { withNames } from "./names";
import { Session } from "./session";
import { ownId, saveWorkspace } from "./storage";
import { same } from "./values";
import { OWN, type Workspace, withData, withRecipe } from "./workspace";

export const session = new Session();

/** What the controls show. */
export const workspace = signal<Workspace | null>(null);
const lastGood = signal<Workspace | null>(null);

/** Work that was put aside, and that the user may want back: a refused table, or a cancelled run. */
export const setAside = signal<{ workspace: Workspace; problem?: string } | null>(null);
export const editing = signal(false);
export const storageFailed = signal(false);

/** The work that the figure shows. It lags `workspace` while a run is going, and after one fails. */
export const shownWorkspace = computed(() => {
  const subject = session.shown.value?.subject;
  const now = workspace.value;
  return subject?.data === now?.data && same(subject?.recipe, now?.recipe) ? now : lastGood.value;
});

export const pageState = computed(() => (setAside.value?.problem ? "error" : session.state.value));

export const subjectOf = ({ data, recipe }: Workspace): Subject => ({ data, recipe });

const forgotten = new WeakSet<File>();

/** Stops storing the open table, which would otherwise return with the next change. */
export function stopStoring(): void {
  const file = workspace.peek()?.data.file;
  if (file) forgotten.add(file);
}

function store(next: Workspace): void {
  if (next.source.work !== ownId(next) || forgotten.has(next.data.file)) return;
  saveWorkspace(next).then(
    () => (storageFailed.value = false),
    () => (storageFailed.value = true),
  );
}

/** A new file that fails is put aside, so that the controls go back to the figure on screen. */
function setAsideIfRefused(): void {
  const [failed, good, problem] = [workspace.peek(), lastGood.peek(), session.error.peek()];
  if (!failed || !good || !problem || editing.peek()) return;
  if (failed.data.file === good.data.file || failed.data.edits?.length) return;
  batch(() => {
    goBack();
    setAside.value = { workspace: failed, problem };
  });
}

/** Shows `next`, leaving the history as it is. */
export async function run(next: Workspace): Promise<void> {
  batch(() => {
    workspace.value = next;
    setAside.value = null;
    if (next.source.sample) lastGood.value ??= next;
  });
  store(next);
  const request = { subject: subjectOf(next), display: next.display, sample: next.source.sample };
  const shown = await session.show(request);
  if (workspace.peek() !== next) return;
  if (!shown) return setAsideIfRefused();
  const named = withNames(next, shown.analysis);
  batch(() => {
    workspace.value = lastGood.value = named;
  });
  if (named === next) return;
  amend(named);
  store(named);
}

/** Own tables get the id under which they are stored. */
function addressed(next: Workspace): Workspace {
  return next.source === OWN || next.source.work ? { ...next, source: { work: ownId(next) } } : next;
}

/** Shows `next` as a step that can be undone. Steps of one `gesture` in quick succession count as one. */
export function commit(next: Workspace, gesture?: string): void {
  const step = addressed(next);
  record(step, gesture);
  run(step);
}

function update(change: (now: Workspace) => Workspace, gesture: string): void {
  const now = workspace.peek();
  if (now) commit(change(now), gesture);
}

export function changeRecipe(change: Recipe): void {
  update((now) => withRecipe(now, change), Object.keys(change).join());
}

export function changeDisplay(change: Display): void {
  update((now) => ({ ...now, display: { ...now.display, ...change } }), "");
}

/** Takes over the table and Recipe as the table's dialog left them. */
export function changeSubject({ data, recipe }: Subject): void {
  update((now) => {
    const fields = Object.keys({ ...now.recipe, ...recipe }) as (keyof Recipe)[];
    const changed = fields.filter((field) => !same(now.recipe[field], recipe[field]));
    return withRecipe(
      withData(now, data),
      Object.fromEntries(changed.map((field) => [field, recipe[field]])),
    );
  }, "table");
}

export function renameCluster(index: number, name: string): void {
  update((now) => {
    const names = Array.from({ length: Math.max(now.names.length, index + 1) }, (_, each) =>
      each === index ? name : (now.names[each] ?? ""),
    );
    return { ...now, names };
  }, `name ${index}`);
}

/** Returns the controls to the result on screen. Edited cells stay. */
export function goBack(): void {
  const [now, good] = [workspace.peek(), lastGood.peek()];
  if (!now || !good) return;
  const back = now.data.file === good.data.file ? withData(good, now.data) : good;
  const step = back === good ? good : addressed(back);
  rewrite(step);
  run(step);
}

export function cancel(): void {
  const stopped = workspace.peek();
  batch(() => {
    session.cancel();
    if (!stopped || !lastGood.peek()) session.fail("Cancelled. Change a choice, or open a table, to go on.");
    else goBack();
    if (stopped && stopped !== workspace.peek()) setAside.value = { workspace: stopped };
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
