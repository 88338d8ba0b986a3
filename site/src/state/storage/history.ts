// The browser's history is the workbench's undo stack: each step is an entry, spelled in the fragment.
import { signal } from "@preact/signals";
import { formatFragment } from "../fragment";
import { randomId } from "../values";
import type { Workspace } from "../workspace";
import { type Snapshot, snapshotOf } from "./snapshot";

/** Safari refuses more than 100 history writes in ten seconds, which a drag would pass. */
const WRITE_MS = 150;

/** `history.state`, which outlives a reload. */
interface Entry {
  id: string;
  /** How many steps can be undone. */
  depth: number;
  /** What the fragment cannot hold, such as edits. */
  step?: Snapshot;
}

/** For the entries made or visited since this page loaded. */
const workspaces = new Map<string, Workspace>();
let current: Entry = history.state ?? { id: randomId(), depth: 0 };
let deepest = current.depth;
let unwritten: Workspace | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

export const canUndo = signal(current.depth > 0);
export const canRedo = signal(false);

/** True from an Undo or a Redo until the browser has gone there. */
export const isTravelling = signal(false);

export const currentStep = () => current.step;

function moveTo(entry: Entry): void {
  clearTimeout(timer);
  timer = unwritten = undefined;
  current = entry;
  canUndo.value = entry.depth > 0;
  canRedo.value = entry.depth < deepest;
}

function flush(): void {
  const work = unwritten;
  moveTo(current);
  if (!work) return;
  const address = `#${formatFragment(work)}`;
  try {
    history.replaceState({ ...current, step: snapshotOf(work) }, "", address);
  } catch {
    // A browser limits an entry's size. After a reload, this one will have the stored edits.
    history.replaceState({ ...current, step: undefined }, "", address);
  }
}

export function addEntry(): void {
  flush();
  deepest = current.depth + 1;
  moveTo({ id: randomId(), depth: deepest });
  history.pushState(current, "");
}

/** Unless `isChecked`, a return to the entry opens it anew. During a drag, the address follows in a moment. */
export function fillEntry(work: Workspace, isChecked: boolean, isDrag: boolean): void {
  if (isChecked) workspaces.set(current.id, work);
  unwritten = work;
  if (isDrag) timer ??= setTimeout(flush, WRITE_MS);
  else if (!timer) flush();
}

function go(steps: number): void {
  flush();
  isTravelling.value = true;
  history.go(steps);
}

export const undo = () => canUndo.peek() && go(-1);
export const redo = () => canRedo.peek() && go(1);

/** Calls `arrive` when the user goes back, forward or to a typed fragment, with the work if it is known. */
export function onNavigate(arrive: (workspace: Workspace | undefined) => void): void {
  // A reload takes the entry as it is now, which `pagehide` would be too late to change.
  addEventListener("beforeunload", flush);
  addEventListener("popstate", ({ state }) => {
    if (!state) deepest = current.depth + 1;
    moveTo(state ?? { id: randomId(), depth: deepest });
    arrive(workspaces.get(current.id));
    isTravelling.value = false;
  });
}
