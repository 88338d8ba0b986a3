// What the user has set up in the workbench, and how one change bears on the rest of it.
import { AUTO, CHOICES, type Data, type Naming, type Recipe, type Subject } from "../protocol";
import type { Display, Link, Source } from "./fragment";
import { detachNames, UNNAMED } from "./names";
import { fieldsAt, unsuitedFields } from "./registries";
import { randomId, same, unlessEmpty, without } from "./values";

export interface Workspace extends Link, Naming {
  /** The same through every change to one opened table. */
  tableId: string;
  data: Data;
  /** Image files that came with the table. */
  pictures: File[];
  /** The result's Recipe with its defaults, and a few words on it, once there is a result. */
  settled?: { recipe: Recipe; summary: string };
  /** Set on stored work, until the engine has checked that it still gives that result. */
  unverified?: { project?: File };
  /** Set after the table changes, until the choices that name its columns have followed them from here. */
  columnsOf?: Subject;
  /** Choices that the present algorithm cannot take, kept for a return to one that can. */
  shelved?: Recipe;
  /** The Recipe from before each "Cluster only these", the latest last. */
  outer?: Recipe[];
}

/** A table of the user's own, which no link can name until it is stored. */
export const OWN: Source = {};

export function newWorkspace(data: Data, rest: Partial<Workspace> = {}): Workspace {
  return {
    source: OWN,
    recipe: {},
    display: {},
    ...UNNAMED,
    pictures: [],
    tableId: randomId(),
    data,
    ...rest,
  };
}

export const subjectOf = ({ data, recipe }: Workspace): Subject => ({ data, recipe });

/** What is reset whenever the result may change. */
const awaitingResult = (workspace: Workspace) => ({
  ...detachNames(workspace),
  settled: undefined,
  unverified: undefined,
});

const differs = (a: Recipe, b: Recipe, fields: readonly (keyof Recipe)[]) =>
  fields.some((field) => !same(a[field], b[field]));

const sameBut = (a: Recipe, b: Recipe, fields: readonly (keyof Recipe)[]) =>
  !differs(a, b, Object.keys(without({ ...without(a, []), ...without(b, []) }, fields)) as (keyof Recipe)[]);

/** Choices that name columns, and so mean nothing once the table has other columns. */
const BY_COLUMN = CHOICES.filter((choice) => choice.names_columns).map(({ name }) => name as keyof Recipe);

/** Choices that decide which row has which number. */
const NUMBERING = [
  "sheet",
  "separator",
  "header",
  "range",
  "lines",
  "pairs",
  "transpose",
  "kind",
  "subject",
] as const;

/** Applies `change`, and drops what it leaves without meaning. Names return with the result: see names.ts. */
export function withRecipe(workspace: Workspace, change: Recipe): Workspace {
  let { recipe, display, shelved, outer } = workspace;
  const next = { ...recipe, ...change };
  if (differs(recipe, next, ["transpose", "sheet"])) {
    recipe = without(
      recipe,
      BY_COLUMN.filter((field) => recipe[field] !== true),
    );
    display = without(display, ["axes", "components", "colour", "strips", "column_k", "limits"]);
  }
  if (differs(recipe, next, NUMBERING)) [recipe, outer] = [without(recipe, ["leave_out", "only"]), undefined];
  if (change.algorithm) {
    const all = { ...shelved, ...recipe, algorithm: change.algorithm };
    // Auto takes nothing from the shelf, where the user cannot see it.
    recipe = without(change.algorithm === AUTO ? recipe : all, unsuitedFields(all));
    shelved = without(all, [...(Object.keys(recipe) as (keyof Recipe)[]), ...fieldsAt("cut")]);
  }
  if ((workspace.recipe.algorithm ?? AUTO) !== (next.algorithm ?? AUTO))
    display = without(display, ["figure"]);
  if (change.k !== undefined) recipe = without(recipe, ["height"]);
  if (change.height !== undefined) recipe = without(recipe, ["k"]);
  recipe = without(followingRoles({ ...recipe, ...change }, change, workspace.recipe), []);
  // A merge goes by the clusters' numbers, which would stand for other clusters now.
  if (!("merge" in change) && !sameBut(recipe, workspace.recipe, ["truth"]))
    recipe = without(recipe, ["merge"]);

  const sameTree = hasSameTree(recipe, workspace.recipe);
  return {
    ...workspace,
    recipe,
    shelved,
    outer,
    display: sameTree ? display : unflipped(display),
    ...awaitingResult(workspace),
  };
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
export const hasSameTree = (a: Recipe, b: Recipe) => sameBut(a, b, SAME_TREE);
const unflipped = (display: Display) => without(display, ["flipped", "flipped_columns", "collapsed"]);

export function withData(workspace: Workspace, data: Data): Workspace {
  if (data === workspace.data) return workspace;
  const sameCells = data.file === workspace.data.file && same(data.edits ?? [], workspace.data.edits ?? []);
  const display = sameCells ? workspace.display : unflipped(workspace.display);
  const unmerged = (recipe: Recipe) => (sameCells ? recipe : without(recipe, ["merge"]));
  const [recipe, outer] = [unmerged(workspace.recipe), workspace.outer?.map(unmerged)];
  const columnsOf = workspace.columnsOf ?? subjectOf(workspace);
  return { ...workspace, ...awaitingResult(workspace), source: OWN, data, recipe, outer, display, columnsOf };
}
