// Side jobs, such as a download, which run beside the analysis and do not replace it.
import { signal } from "@preact/signals";
import { type CallOptions, isAbort, type Progress } from "../engine/client";

export const errand = signal<(Progress & { cancel(): void }) | null>(null);
/** How the last errand ended, if that needs saying. */
export const outcome = signal<{ text: string; failed?: boolean } | null>(null);

/** `task` may return a sentence for the user. */
export async function runErrand(
  stage: string,
  task: (options: CallOptions) => Promise<unknown>,
): Promise<void> {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  errand.value = { stage, fraction: 0, cancel };
  outcome.value = null;
  try {
    const text = await task({
      signal: controller.signal,
      onProgress: (progress) => (errand.value = { ...progress, cancel }),
    });
    if (typeof text === "string") outcome.value = { text };
  } catch (error) {
    if (!isAbort(error)) outcome.value = { text: (error as Error).message, failed: true };
  } finally {
    if (errand.peek()?.cancel === cancel) errand.value = null;
  }
}
