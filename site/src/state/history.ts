// The browser's history is the workbench's undo stack: each change is an entry, spelled in the fragment.
import { signal } from "@preact/signals";
import { formatFragment } from "./fragment";
import { type Snapshot, snapshotOf } from "./storage/snapshot";
import { randomId } from "./values";
import type { Workspace } from "./workspace";

/** Changes of one kind this close together, such as a drag, make one entry. */
const GESTURE_MS = 700;
/** Safari refuses more than 100 history writes in ten seconds. */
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
let current: Partial<Entry> = history.state ?? {};
let gesture = { kind: "", at: 0 };
let pendingWrite: ReturnType<typeof setTimeout> | undefined;
/** False in a notebook's frame, whose history is the notebook's. */
let hasAddress = false;

export const canUndo = signal(false);

export const currentStep = () => current.step;

function write(method: "pushState" | "replaceState"): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
  const workspace = workspaces.get(current.id ?? "");
  if (!workspace || !hasAddress) return;
  const address = `#${formatFragment(workspace)}`;
  try {
    history[method]({ ...current, step: snapshotOf(workspace) }, "", address);
  } catch {
    // A browser limits an entry's size. After a reload, this one will have the stored edits.
    history[method]({ ...current, step: undefined }, "", address);
  }
}

function enter(workspace: Workspace, depth: number): void {
  const id = randomId();
  current = { id, depth };
  workspaces.set(id, workspace);
  canUndo.value = depth > 0;
}

/** Changes what the current entry holds. The address follows in a moment. */
export function amend(workspace: Workspace): void {
  workspaces.set(current.id ?? "", workspace);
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
  flush();
  enter(workspace, (current.depth ?? -1) + 1);
  write("pushState");
}

/** Makes `workspace` the current entry. */
export function rewrite(workspace: Workspace): void {
  gesture.kind = "";
  enter(workspace, current.depth ?? 0);
  write("replaceState");
}

function flush(): void {
  if (pendingWrite) write("replaceState");
}

export function undo(): void {
  flush();
  if (canUndo.peek()) history.back();
}

/**
 * From now on each step is written to the address. Calls `arrive` when the user goes back, forward or to a
 * typed fragment, with the work if it is known.
 */
export function onNavigate(arrive: (workspace: Workspace | undefined) => void): void {
  hasAddress = true;
  // A reload takes the entry as it is now, which `pagehide` would be too late to change.
  addEventListener("beforeunload", flush);
  addEventListener("popstate", ({ state }) => {
    clearTimeout(pendingWrite);
    pendingWrite = undefined;
    gesture.kind = "";
    current = state ?? {};
    canUndo.value = Boolean(current.depth);
    arrive(current.id ? workspaces.get(current.id) : undefined);
  });
}
