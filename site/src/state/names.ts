// A name belongs to a set of rows. It follows them through any change that keeps them one cluster.
import type { Analysis } from "../protocol";
import type { Work } from "./work";

const given = new WeakMap<File, Map<string, Map<number, string>>>();

function namesByKey({ data: { file }, recipe }: Work): Map<number, string> {
  const ofFile = given.get(file) ?? new Map();
  const table = JSON.stringify([recipe.sheet, recipe.header, !!recipe.transpose]);
  given.set(file, ofFile.set(table, ofFile.get(table) ?? new Map()));
  return ofFile.get(table);
}

/** Remembers the names that `work` gives its clusters or, if it gives none, recalls earlier ones. */
export function withNames(work: Work, { clusters: { keys } }: Analysis): Work {
  const known = namesByKey(work);
  for (const [index, name] of work.names.entries()) known.set(keys[index], name);
  if (work.names.length || !known.size) return work;
  const last = keys.findLastIndex((key) => known.get(key));
  const names = Array.from(keys.subarray(0, last + 1), (key) => known.get(key) ?? "");
  return names.length ? { ...work, names } : work;
}
