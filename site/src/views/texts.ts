import type { Analysis, Texts } from "../protocol";

const decoder = new TextDecoder();

export function textAt({ utf8, ends }: Texts, index: number): string {
  return decoder.decode(utf8.subarray(index ? ends[index - 1] : 0, ends[index]));
}

export function pointName({ names, rows }: Pick<Analysis, "names" | "rows">, point: number): string {
  return (names && textAt(names, point)) || `Row ${rows[point] + 1}`;
}

/** The user's name for the cluster at `index`, or else its number. */
export function clusterName(names: readonly string[], index: number): string {
  return index < 0 ? "Noise" : names[index] || `Cluster ${index + 1}`;
}
