// The page's whole state, and every way in which it changes. It is pure: session.ts does what a phase asks.
import type { CallOptions } from "../engine/client";
import type { Carried, OddCell, Recipe, Unclustered } from "../protocol";
import type { Shown } from "./answers";
import { detachNames, namingOf } from "./names";
import { fieldsAt } from "./registries";
import { same, without } from "./values";
import { revised, sameSubject, type Workspace } from "./workspace";

export interface Opened {
  work: Workspace;
  /** For stored work: resolves to what gives the clusters that it had. */
  check?(work: Workspace, options: CallOptions): Promise<Workspace>;
}

/** By a step that can be undone; by the address as the page loads; or by Back or Forward. */
export type Arrival = "step" | "address" | "visit";

export type Task =
  | { name: "opening"; load(options: CallOptions): Promise<Opened>; arrival: Arrival }
  | { name: "checking"; check: NonNullable<Opened["check"]> }
  /** The engine says what a change does to the other choices. */
  | { name: "carrying" }
  | { name: "clustering" }
  /** Still clustering, with a first picture of this work on show. It is never stored. */
  | { name: "provisional" };

/** A `refusal` is the engine's answer to the request. After an `interruption`, another try may work. */
export type Cause = "refusal" | "interruption" | "other";
type Unfinished = Task | { name: "empty" } | { name: "failed"; problem: string; cause: Cause; task: Task };

/** `fallback` is the work that last had a result, to which Cancel returns. */
export type Phase = { name: "ready" } | (Unfinished & { fallback: Workspace | null });

/** Something that the page did unasked. `work` is the other way, which the user can still take. */
export type Notice =
  | { kind: "dropped"; text: string }
  | { kind: "refused"; text: string; work: Workspace }
  | { kind: "cancelled" | "outdated"; work: Workspace };

export interface PageState {
  phase: Phase;
  /** What the controls show. */
  work: Workspace | null;
  /** What the figure shows. It stays while newer work runs, and when that fails. */
  shown: Shown | null;
  /** A new table's rows, while Auto is choosing their clusters. */
  preview: (Unclustered & { file: File }) | null;
  notice: Notice | null;
  /** Whether the table's dialog is open. */
  editing: boolean;
  /** The cell that it opens on. */
  editingAt?: OddCell | undefined;
  /** How many steps the history has been given, and the gesture that the last of them is part of. */
  steps: number;
  gesture: string;
  /** Rises whenever whatever is running is no longer wanted. */
  job: number;
}

export type UserEvent =
  | { type: "open"; load(options: CallOptions): Promise<Opened>; arrival: Arrival }
  | { type: "arrive"; work: Workspace; arrival: Arrival }
  /** Changes of one `gesture` are one step, until `release`. */
  | { type: "change"; work: Workspace; gesture?: string }
  | { type: "edit"; on: boolean; at?: OddCell }
  | { type: "release" | "cancel" | "back" | "retry" | "dismiss" };

export type Outcome =
  | ({ type: "opened" } & Opened)
  | { type: "checked"; work: Workspace }
  | ({ type: "carried" } & Carried)
  | { type: "previewed"; preview: PageState["preview"] }
  | { type: "pictured" | "answered"; shown: Shown }
  | { type: "failed"; problem: string; cause: Cause };

export type PageEvent = UserEvent | (Outcome & { job: number });

export const START: PageState = {
  phase: { name: "empty", fallback: null },
  ...{ work: null, shown: null, preview: null, notice: null },
  ...{ editing: false, steps: 0, gesture: "", job: 0 },
};

const fallbackOf = ({ phase, work }: PageState) => (phase.name === "ready" ? work : phase.fallback);

/** The work that the figure shows. */
export const shownWork = (state: PageState) =>
  sameSubject(state.shown?.subject, state.work) ? state.work : fallbackOf(state);

export const isRunning = (phase: Phase): phase is Task & Phase =>
  !["empty", "ready", "failed"].includes(phase.name);

function enter(state: PageState, phase: Unfinished): PageState {
  return { ...state, phase: { ...phase, fallback: fallbackOf(state) }, job: state.job + 1 };
}

function run(state: PageState, work: Workspace, check?: Opened["check"]): PageState {
  const task: Task = check ? { name: "checking", check } : { name: work.pending ? "carrying" : "clustering" };
  return { ...enter(state, task), work };
}

function arrive(state: PageState, { work, check }: Opened, arrival: Arrival): PageState {
  const editing = state.editing && work.tableId === state.work?.tableId;
  const steps = state.steps + Number(arrival === "step");
  return { ...run(state, work, check), editing, steps, gesture: "", notice: null };
}

function change(state: PageState, work: Workspace, gesture = ""): PageState {
  const { phase } = state;
  const check = phase.name === "checking" && sameSubject(work, state.work) ? phase.check : undefined;
  const next = { ...run(state, work, check), gesture };
  return gesture && gesture === state.gesture ? next : { ...next, steps: state.steps + 1, notice: null };
}

function fail(state: PageState, task: Task, problem: string, cause: Cause): PageState {
  return { ...enter(state, { name: "failed", problem, cause, task }), preview: null };
}

const returnTo = (state: PageState, work: Workspace, notice: Notice | null = null): PageState => ({
  ...run(state, work),
  ...{ preview: null, gesture: "", notice },
});

/** A new file that fails is put aside, so that the controls go back to the figure on screen. */
function withoutRefusedTable(state: PageState): PageState {
  const { phase, work } = state;
  if (phase.name !== "failed" || phase.cause !== "refusal" || phase.task.name === "opening") return state;
  if (!work || !phase.fallback || work.tableId === phase.fallback.tableId) return state;
  if (state.editing || work.data.edits?.length) return state;
  return returnTo(state, phase.fallback, { kind: "refused", text: phase.problem, work });
}

/** Cancel takes back choices, but never edited cells, nor the reading that gave those their columns. */
function withEditsOf(work: Workspace, fallback: Workspace): Workspace {
  if (work.data.file !== fallback.data.file || same(work.data.edits ?? [], fallback.data.edits ?? []))
    return fallback;
  const reading = fieldsAt("read").filter((field) => field !== "lines");
  const kept: Recipe = Object.fromEntries(reading.map((field) => [field, work.recipe[field]]));
  return revised(fallback, kept, work.data);
}

function cancel(state: PageState): PageState {
  const { phase, work } = state;
  if (!isRunning(phase)) return state;
  const fallback = fallbackOf(state);
  if (!work || !fallback) return fail(state, phase, "Cancelled before there was a result.", "other");
  if (work === fallback) return returnTo(state, work);
  const back = withEditsOf(work, fallback);
  if (back !== fallback && sameSubject(back, work)) return fail(state, phase, "Cancelled.", "other");
  return returnTo(state, back, { kind: "cancelled", work });
}

function back(state: PageState): PageState {
  const fallback = fallbackOf(state);
  if (!fallback) return state;
  // Undo must be able to bring edits back.
  const losesEdits = state.work?.data !== fallback.data && state.work?.data.edits?.length;
  return losesEdits ? change(state, fallback) : returnTo(state, fallback);
}

/** A live picture brings the names, each on its cluster. */
function show(state: PageState, work: Workspace, shown: Shown): PageState {
  const naming = namingOf(shown.naming);
  const named = !shown.live || same(naming, namingOf(work)) ? work : { ...work, ...naming };
  return { ...state, work: named, shown, preview: null };
}

function advance(state: PageState, phase: Task & Phase, outcome: Outcome): PageState {
  if (outcome.type === "failed")
    return withoutRefusedTable(fail(state, phase, outcome.problem, outcome.cause));
  if (outcome.type === "opened" && phase.name === "opening") return arrive(state, outcome, phase.arrival);
  const { work } = state;
  if (!work) return state;
  switch (outcome.type) {
    case "checked": {
      const checked = run(state, outcome.work);
      if (outcome.work.data === work.data) return checked;
      return { ...checked, notice: { kind: "outdated", work: { ...work, ...detachNames(work) } } };
    }
    case "carried": {
      const { recipe, display, earlier, edits, note } = outcome;
      const data = edits ? { ...work.data, edits } : work.data;
      const carried = run(state, without({ ...work, data, recipe, display, earlier }, ["pending"]));
      return note ? { ...carried, notice: { kind: "dropped", text: note } } : carried;
    }
    case "previewed":
      return { ...state, preview: outcome.preview };
    case "pictured": {
      // A sample is sure to have a result.
      const fallback = fallbackOf(state) ?? (work.source.sample ? work : null);
      const task = phase.name === "clustering" ? { name: "provisional" as const } : phase;
      return { ...show(state, work, outcome.shown), phase: { ...task, fallback } };
    }
    case "answered":
      return { ...show(state, work, outcome.shown), phase: { name: "ready" } };
    default:
      return state;
  }
}

export function reduce(state: PageState, event: PageEvent): PageState {
  const { phase } = state;
  if ("job" in event)
    return event.job === state.job && isRunning(phase) ? advance(state, phase, event) : state;
  switch (event.type) {
    case "open":
      return { ...enter(state, { name: "opening", load: event.load, arrival: event.arrival }), notice: null };
    case "arrive":
      return arrive(state, event, event.arrival);
    case "change":
      return change(state, event.work, event.gesture);
    case "release":
      return state.gesture ? { ...state, gesture: "" } : state;
    case "cancel":
      return cancel(state);
    case "back":
      return back(state);
    case "retry":
      if (phase.name !== "failed") return state;
      return enter(state, phase.task.name === "provisional" ? { name: "clustering" } : phase.task);
    case "dismiss":
      return { ...state, notice: null };
    case "edit": {
      const next = { ...state, editing: event.on, editingAt: event.at };
      if (!event.on) return withoutRefusedTable(next);
      return state.notice?.kind === "refused" ? change(next, state.notice.work) : next;
    }
  }
}
