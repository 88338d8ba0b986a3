// A name belongs to a set of rows. It follows them through any change that keeps them one cluster.
import type { Analysis } from "../protocol";
import type { Workspace } from "./workspace";

const given = new WeakMap<File, Map<string, Map<number, string>>>();

function namesByKey({ data: { file }, recipe }: Workspace): Map<number, string> {
  const ofFile = given.get(file) ?? new Map();
  const table = JSON.stringify([recipe.sheet, recipe.header, !!recipe.transpose]);
  given.set(file, ofFile.set(table, ofFile.get(table) ?? new Map()));
  return ofFile.get(table);
}

/** Remembers the names that `workspace` gives its clusters or, if it gives none, recalls earlier ones. */
export function withNames(workspace: Workspace, { clusters: { keys } }: Analysis): Workspace {
  const known = namesByKey(workspace);
  for (const [index, name] of workspace.names.entries()) known.set(keys[index], name);
  if (workspace.names.length || !known.size) return workspace;
  const last = keys.findLastIndex((key) => known.get(key));
  const names = Array.from(keys.subarray(0, last + 1), (key) => known.get(key) ?? "");
  return names.length ? { ...workspace, names } : workspace;
}
