// Working with a selection: each action is a change to the Recipe, which the engine spells.
import { engine } from "../engine/client";
import type { Recipe, Subject } from "../protocol";
import { pointsOf, select } from "./selection";
import { runTask } from "./tasks";
import { same, without } from "./values";
import { commit, session, withChange, withSubject, workspace } from "./workbench";
import type { Workspace } from "./workspace";

/** Commits what the engine answers, unless the user has moved on by then. */
function apply(ask: (subject: Subject) => Promise<Recipe>, next = withChange): void {
  const shown = session.shown.peek();
  if (!shown) return;
  runTask("Changing the clusters", async () => {
    const change = await ask(shown.subject);
    const now = workspace.peek();
    if (now?.data !== shown.subject.data || !same(now.recipe, shown.subject.recipe)) return;
    select(null);
    commit(next(now, change));
  });
}

export function leaveOut(flags: Uint8Array): void {
  apply((subject) => engine.call("selection.leave_out", { ...subject, points: pointsOf(flags) }));
}

export function clusterOnly(flags: Uint8Array): void {
  apply(
    (subject) => engine.call("selection.only", { ...subject, points: pointsOf(flags) }),
    (now, change) => ({ ...withChange(now, change), outer: [...(now.outer ?? []), now.recipe] }),
  );
}

export function mergeClusters(clusters: number[]): void {
  apply((subject) => engine.call("selection.merge", { ...subject, clusters }));
}

/** To the Recipe from before "Cluster only these". Rows that were left out since then stay out. */
export function comeBack(now: Workspace): void {
  // A link or a project knows of no earlier Recipe.
  const before = now.outer?.at(-1) ?? withChange(now, { only: undefined }).recipe;
  const { leave_out } = now.recipe;
  const recipe = leave_out === before.leave_out ? before : without({ ...before, leave_out }, ["merge"]);
  commit({ ...withSubject(now, { data: now.data, recipe }), recipe, outer: now.outer?.slice(0, -1) });
}
