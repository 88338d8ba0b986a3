// Working with a selection: each action is a change to the Recipe, which the engine spells.
import { engine } from "../engine/client";
import type { Recipe, Subject } from "../protocol";
import { fieldsAt } from "./registries";
import { pointsOf, select } from "./selection";
import { runTask } from "./tasks";
import { without } from "./values";
import { commit, session, workspace } from "./workbench";
import { replacing, revised, sameSubject, type Workspace } from "./workspace";

/** Commits what the engine answers, unless the user has moved on by then. */
function apply(ask: (subject: Subject) => Promise<Recipe>): void {
  const shown = session.shown.peek();
  if (!shown) return;
  runTask("Changing the clusters", async () => {
    const change = await ask(shown.subject);
    const now = workspace.peek();
    if (!now || !sameSubject(now, shown.subject)) return;
    select(null);
    commit(revised(now, change));
  });
}

export function applySelection(action: "leave_out" | "only", flags: Uint8Array): void {
  apply((subject) => engine.call(`selection.${action}`, { ...subject, points: pointsOf(flags) }));
}

export function mergeClusters(clusters: number[]): void {
  apply((subject) => engine.call("selection.merge", { ...subject, clusters }));
}

/** The Recipe from before "Cluster only these". A link or a project knows of none. */
export const widerRecipe = ({ earlier, recipe }: Workspace) =>
  earlier.findLast(({ only }) => only !== recipe.only);

/** Rows that were left out since then stay out, and the file is read as it is now. */
export function comeBack(now: Workspace): void {
  const kept = ["leave_out" as const, ...fieldsAt("read")];
  const [from, to] = [
    without(now.recipe, kept),
    without(widerRecipe(now) ?? without(now.recipe, ["only"]), kept),
  ];
  // Choices that are the same in both are named too: a height or a merge was made for the wider selection.
  commit(revised(now, { ...(widerRecipe(now) && to), ...replacing(from, to) }));
}
