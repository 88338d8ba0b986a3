// Numbers as the reader sees them.
import { format } from "d3";

export const formatCount = format(",");

/** Four significant figures, or the whole number if that has more. */
export function formatValue(value: number): string {
  if (Number.isNaN(value)) return "blank";
  const size = Math.abs(value);
  return format(size >= 1e15 || (size < 1e-4 && size > 0) ? ".3~e" : size >= 1e4 ? ",.0f" : ",.4~r")(value);
}

/** "1 row", "2,000 rows". */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A whole percentage, but never 0% for some, or 100% for nearly all. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 ? ">99%" : format(".0%")(share);
}

/** The least and the greatest, without blanks. D3's `extent` takes several times as long over a million. */
export function extentOf(values: Float64Array): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let item = 0; item < values.length; item++) {
    if (values[item] < low) low = values[item];
    if (values[item] > high) high = values[item];
  }
  return [low, high];
}
