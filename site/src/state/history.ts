// The browser's history is the workbench's undo stack: each change is an entry, spelled in the fragment.
import { signal } from "@preact/signals";
import { formatFragment } from "./fragment";
import type { Workspace } from "./workspace";

/** Changes of one kind this close together, such as a drag, make one entry. */
const GESTURE_MS = 700;
/** Safari refuses more than 100 history writes in ten seconds. */
const WRITE_MS = 150;

/** What the fragment cannot hold, such as files and edits, for the entries made since this page loaded. */
const entries = new Map<number, { workspace: Workspace; depth: number }>();
let current = 0;
let gesture = { kind: "", at: 0 };
let pendingWrite: ReturnType<typeof setTimeout> | undefined;

export const canUndo = signal(false);

function write(method: "pushState" | "replaceState"): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  const entry = entries.get(current);
  if (entry) history[method]({ entry: current }, "", `#${formatFragment(entry.workspace)}`);
}

function enter(workspace: Workspace, depth: number): void {
  current = Math.random();
  entries.set(current, { workspace, depth });
  canUndo.value = depth > 0;
}

const depth = () => entries.get(current)?.depth ?? -1;

/** Changes what the current entry holds. The address follows in a moment. */
export function amend(workspace: Workspace): void {
  entries.set(current, { workspace, depth: depth() });
  pendingWrite ??= setTimeout(write, WRITE_MS, "replaceState");
}

/** Adds an entry for `workspace`, unless it continues a gesture of the same `kind`. */
export function record(workspace: Workspace, kind = ""): void {
  const continues = kind && kind === gesture.kind && performance.now() - gesture.at < GESTURE_MS;
  gesture = { kind, at: performance.now() };
  if (continues) {
    amend(workspace);
    return;
  }
  if (pendingWrite) write("replaceState");
  enter(workspace, depth() + 1);
  write("pushState");
}

/** Makes `workspace` the current entry. */
export function rewrite(workspace: Workspace): void {
  gesture.kind = "";
  enter(workspace, Math.max(0, depth()));
  write("replaceState");
}

export function undo(): void {
  if (canUndo.peek()) history.back();
}

/** Calls `arrive` when the user goes back, forward or to a typed fragment, with the work if it is known. */
export function onNavigate(arrive: (workspace: Workspace | undefined) => void): void {
  addEventListener("popstate", ({ state }) => {
    clearTimeout(pendingWrite);
    pendingWrite = undefined;
    gesture.kind = "";
    current = state?.entry;
    canUndo.value = depth() > 0;
    arrive(entries.get(current)?.workspace);
  });
}
