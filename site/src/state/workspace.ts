// What the user has set up in the workbench. The engine decides how one change bears on the rest of it.
import type { Data, Display, Naming, Recipe, Subject } from "../protocol";
import type { Link, Source } from "./fragment";
import { detachNames, UNNAMED } from "./names";
import { randomId, same, without } from "./values";

export interface Workspace extends Link, Naming {
  /** The same through every change to one opened table. */
  tableId: string;
  data: Data;
  /** Image files that came with the table. */
  pictures: File[];
  /** Recipes that the user may return to. The engine keeps the list. */
  earlier: Recipe[];
  /** The fields that the user has set, until the engine has carried the others over from `before`. */
  pending?: { before: Subject; named: string[] };
}

/** A table of the user's own, which no link can name until it is stored. */
export const OWN: Source = {};

export function newWorkspace(data: Data, rest: Partial<Workspace> = {}): Workspace {
  const blank = { source: OWN, recipe: {}, display: {}, pictures: [], earlier: [], ...UNNAMED };
  return { ...blank, tableId: randomId(), data, ...rest };
}

export const subjectOf = ({ data, recipe }: Subject): Subject => ({ data, recipe });

export const sameSubject = (a?: Subject | null, b?: Subject | null) =>
  a?.data === b?.data && same(a?.recipe, b?.recipe);

/** Sets the fields that `change` names, and the table. Names return with the result: see names.ts. */
export function revised(work: Workspace, change: Recipe, data = work.data): Workspace {
  const { before = subjectOf(work), named = [] } = work.pending ?? {};
  // These are two ways to spell one choice.
  const cut = (change.k ?? change.height) === undefined ? {} : { k: undefined, height: undefined };
  const set = { ...cut, ...change };
  return {
    ...work,
    ...detachNames(work),
    source: data === work.data ? work.source : OWN,
    data,
    recipe: without({ ...work.recipe, ...set }, []),
    pending: { before, named: [...new Set([...named, ...Object.keys(set)])] },
  };
}

/** The change that turns one Recipe into the other. */
export function replacing(from: Recipe, to: Recipe): Recipe {
  const fields = Object.keys({ ...from, ...to }) as (keyof Recipe)[];
  return Object.fromEntries(fields.filter((f) => !same(from[f], to[f])).map((field) => [field, to[field]]));
}

export function withDisplay(work: Workspace, change: Display): Workspace {
  const { pending } = work;
  // A flip was made on the picture from before, but a figure is asked of the result to come.
  const chosen = pending && change.figure && { pending: { ...pending, named: [...pending.named, "figure"] } };
  return { ...work, ...chosen, display: { ...work.display, ...change } };
}
