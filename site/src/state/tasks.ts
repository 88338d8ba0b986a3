// Side jobs, such as a download, which run beside the analysis and do not replace it.
import { signal } from "@preact/signals";
import { type CallOptions, isAbort, type Progress } from "../engine/client";
import { Interruption } from "../engine/errors";

export const runningTask = signal<(Progress & { cancel(): void }) | null>(null);
/** How the last task ended, if that needs saying. */
export const taskOutcome = signal<{ text: string; failed?: boolean; retry?(): void } | null>(null);

/** `task` may return a sentence for the user. */
export async function runTask(
  stage: string,
  task: (options: CallOptions) => Promise<unknown>,
): Promise<void> {
  const controller = new AbortController();
  const cancel = () => controller.abort();
  runningTask.value = { stage, fraction: 0, cancel };
  taskOutcome.value = null;
  try {
    const text = await task({
      signal: controller.signal,
      onProgress: (progress) => (runningTask.value = { ...progress, cancel }),
    });
    if (typeof text === "string") taskOutcome.value = { text };
  } catch (error) {
    const retry = error instanceof Interruption ? () => runTask(stage, task) : undefined;
    if (!isAbort(error)) taskOutcome.value = { text: (error as Error).message, failed: true, retry };
  } finally {
    if (runningTask.peek()?.cancel === cancel) runningTask.value = null;
  }
}
