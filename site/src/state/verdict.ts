import { computed, signal } from "@preact/signals";
import type { Analysis, Assessment } from "../protocol";
import { session } from "./workbench";

const latest = signal<{ of: Analysis; assessment: Assessment | null } | null>(null);

/** The verdict on the result on screen, never one left over from the result before. */
export const assessment = computed(() =>
  latest.value?.of === session.shown.value?.analysis ? (latest.value?.assessment ?? null) : null,
);

export function setAssessment(of: Analysis, assessment: Assessment | null): void {
  latest.value = { of, assessment };
}
