// Choices that name a column follow it when the table changes. The engine decides where it went.
import { type CallOptions, engine } from "../engine/client";
import { without } from "./values";
import { subjectOf, type Workspace } from "./workspace";

/** `note` names the choices that were dropped with their column. */
export async function withCarriedChoices({ columnsOf, ...workspace }: Workspace, options: CallOptions) {
  const { axes, colour, classes, strips } = workspace.display;
  const shown = [axes ?? [], colour ?? [], classes ?? [], strips ?? []].flat();
  const request = { ...subjectOf(workspace), before: columnsOf ?? subjectOf(workspace), shown };
  const { recipe, renamed, note } = await engine.call("recipes.carry", request, options);
  const follow = (name: string) => (Object.hasOwn(renamed, name) ? renamed[name] : name);
  const display = {
    ...workspace.display,
    axes: axes?.map(follow) as typeof axes,
    colour: colour && follow(colour),
    classes: classes && follow(classes),
    strips: strips?.map(follow),
  };
  return { carried: { ...workspace, recipe, display: without(display, []) }, note };
}
