// What the user has set up in the workbench, and how one change bears on the rest of it.
import type { Data, Recipe } from "../protocol";
import type { Display, Link, Source } from "./fragment";
import { fieldsAt, unsuitedFields } from "./registries";
import { same, unlessEmpty, without } from "./values";

export interface Workspace extends Link {
  data: Data;
  /** Image files that came with the table. */
  pictures: File[];
  /** Choices that the present algorithm cannot take, kept for a return to one that can. */
  shelved?: Recipe;
}

/** A table of the user's own, which no link can name until it is stored. */
export const OWN: Source = {};

export function newWorkspace(data: Data, rest: Partial<Workspace> = {}): Workspace {
  return { source: OWN, recipe: {}, display: {}, names: [], pictures: [], data, ...rest };
}

const differs = (a: Recipe, b: Recipe, fields: readonly (keyof Recipe)[]) =>
  fields.some((field) => !same(a[field], b[field]));

/** Choices that name columns, and so mean nothing once the table has other columns. */
const BY_COLUMN = ["columns", "label", "roles", "categories", "weights", "truth"] as const;

/** Applies `change`, and drops what it leaves without meaning. Names return with the result: see names.ts. */
export function withRecipe(workspace: Workspace, change: Recipe): Workspace {
  let { recipe, display, shelved } = workspace;
  const next = { ...recipe, ...change };
  if (differs(recipe, next, ["transpose", "sheet"])) {
    recipe = without(recipe, Array.isArray(recipe.log) ? [...BY_COLUMN, "log"] : BY_COLUMN);
    display = without(display, ["axes", "colour", "strips"]);
  }
  if (change.algorithm) {
    const all = { ...shelved, ...recipe, algorithm: change.algorithm };
    recipe = without(all, unsuitedFields(all));
    shelved = without(all, [...(Object.keys(recipe) as (keyof Recipe)[]), ...fieldsAt("cut")]);
  }
  if (differs(recipe, next, ["algorithm"])) display = without(display, ["figure"]);
  if (change.k !== undefined) recipe = without(recipe, ["height"]);
  if (change.height !== undefined) recipe = without(recipe, ["k"]);
  recipe = without(followingRoles({ ...recipe, ...change }, change, workspace.recipe), []);

  const sameTree = same(without(recipe, SAME_TREE), without(workspace.recipe, SAME_TREE));
  return { ...workspace, recipe, shelved, display: sameTree ? display : unflipped(display), names: [] };
}

/** Brings the other choices that name a column into line with its new role. */
function followingRoles(recipe: Recipe, change: Recipe, before: Recipe): Recipe {
  const recast = Object.entries(change.roles ?? {}).filter(([name, role]) => before.roles?.[name] !== role);
  if (change.label) recast.push([change.label, "label"]);
  if (!recast.length) return recipe;
  const added = recast.filter(([, role]) => role === "feature").map(([name]) => name);
  const stays = (name: string) => added.includes(name) || !recast.some(([other]) => other === name);
  const { columns, weights = {}, roles = {}, log, truth } = recipe;
  return {
    ...recipe,
    columns: columns && [...new Set([...columns, ...added])].filter(stays),
    weights: unlessEmpty(
      without(
        weights,
        Object.keys(weights).filter((name) => !stays(name)),
      ),
    ),
    roles: unlessEmpty(without(roles, change.label ? [change.label] : [])),
    log: Array.isArray(log) ? unlessEmpty(log.filter(stays)) : log,
    truth: truth && added.includes(truth) ? undefined : truth,
  };
}

/** Choices that leave the tree as it is. */
const SAME_TREE = [...fieldsAt("cut", "assess"), "truth"] as const;
const unflipped = (display: Display) => without(display, ["flipped", "flipped_columns"]);

export function withData(workspace: Workspace, data: Data): Workspace {
  if (data === workspace.data) return workspace;
  const sameCells = data.file === workspace.data.file && same(data.edits ?? [], workspace.data.edits ?? []);
  const changed = { ...workspace, source: OWN, data };
  return sameCells ? changed : { ...changed, display: unflipped(workspace.display), names: [] };
}
