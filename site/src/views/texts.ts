import type { Analysis, Texts } from "../protocol";

const decoder = new TextDecoder();

export function textAt({ utf8, ends }: Texts, index: number): string {
  return decoder.decode(utf8.subarray(index ? ends[index - 1] : 0, ends[index]));
}

export function pointName({ names, rows }: Pick<Analysis, "names" | "rows">, point: number): string {
  return (names && textAt(names, point)) || `Row ${rows[point] + 1}`;
}

/** The user's name for the cluster at `index`, or else its number, with the name in `suggested` if it has one. */
export function clusterName(
  names: readonly string[],
  index: number,
  suggested: readonly string[] = [],
): string {
  const usual = suggested[index] ? `${index + 1}. ${suggested[index]}` : `Cluster ${index + 1}`;
  return index < 0 ? "Unusual" : names[index] || usual;
}

/** A shorter start or ending than this costs little room, and may be what makes the names readable. */
const LONG_SHARED = 16;

/** For an axis: without a long start or ending that all the names have, such as the folder of some files. */
export function withoutSharedEnds(names: string[]): string[] {
  if (names.length < 2) return names;
  let [start, ending] = [names[0], names[0]];
  for (const name of names) {
    while (!name.startsWith(start)) start = start.slice(0, -1);
    while (!name.endsWith(ending)) ending = ending.slice(1);
  }
  // Only whole words go.
  const [head, tail] = [start.replace(/[\p{L}\p{N}]+$/u, ""), ending.replace(/^[\p{L}\p{N}]+/u, "")].map(
    ({ length }) => (length >= LONG_SHARED ? length : 0),
  );
  const rests = names.map((name) => name.slice(head, name.length - tail));
  return rests.includes("") ? names : rests.map((rest) => `${head ? "…" : ""}${rest}${tail ? "…" : ""}`);
}
