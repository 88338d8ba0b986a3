// Each check's answer in a few words.
import { extent, sum } from "d3";
import type { Assessment, Settings, Sweep, Truth } from "../../protocol";
import { counted } from "../../views/numbers";

export const countGaps = ({ gaps }: Assessment) => sum(gaps.pairs, (gap) => Number(gap.finding === "gap"));

export function ofGaps(verdict: Assessment): string {
  const [found, { length }] = [countGaps(verdict), verdict.gaps.pairs];
  if (verdict.reason === "missed") return "Some are missed";
  if (!length) return "None to test";
  return found ? `In ${found} of ${counted(length, "pair")}` : "None found";
}

export function ofStability({ stability, done }: Assessment): string | undefined {
  const ends = extent(stability, (value) => value ?? undefined).flatMap((end) => end?.toFixed(2) ?? []);
  return [...new Set(ends)].join(" to ") || (done ? "Not tested" : undefined);
}

export function ofSettings({ tried, whole, done }: Settings): string | undefined {
  if (done) return tried.length ? `Same under ${whole} of ${tried.length}` : "Not tested";
}

export const ofSweep = ({ k }: Sweep) => `k = ${k} suggested`;

export const ofTruth = ({ match }: Truth) =>
  match ? `${match.column}: V = ${match.cramers_v.toFixed(2)}` : "No column";
