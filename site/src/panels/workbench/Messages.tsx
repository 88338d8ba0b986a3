import { useEffect, useRef, useState } from "preact/hooks";
import { canUndo, undo } from "../../state/history";
import { storageFailed } from "../../state/keeping";
import { openStored } from "../../state/opening";
import type { Notice } from "../../state/reducer";
import { listStored, type Stored } from "../../state/storage/store";
import { runningTask, taskOutcome } from "../../state/tasks";
import { cancel, commit, goBack, session, shownWorkspace, tryAgain, workspace } from "../../state/workbench";
import { Repair, WaysOn } from "./Remedies";
import { saveData } from "./result/downloads";

const OFFERS = {
  cancelled: ["Cancelled. This is the last finished result.", "Run it again"],
  outdated: [
    "Covey has changed, and would now find other clusters in this file. These are the ones that you had.",
    "Cluster the file afresh",
  ],
};

/** What the page did unasked, with the way back. */
export function Told({ notice }: { notice: Notice }) {
  const dismiss = <Dismiss onClick={() => session.dispatch({ type: "dismiss" })} />;
  if (notice.kind === "refused") {
    return (
      <div class="problem row" role="alert">
        <span>
          <strong>“{notice.work.data.file.name}” was not clustered.</strong> {notice.text}
        </span>
        <Repair refused={notice.work} />
        {dismiss}
      </div>
    );
  }
  const [text, title] =
    notice.kind === "dropped" ? [notice.text, canUndo.value && "Undo it"] : OFFERS[notice.kind];
  return (
    <div class="notice row" role="status">
      <span>{text}</span>
      {title && (
        <button type="button" onClick={"work" in notice ? () => commit(notice.work) : undo}>
          {title}
        </button>
      )}
      {dismiss}
    </div>
  );
}

/** What went wrong or was put aside, each with a way on. */
export function Messages() {
  const { phase, work, notice, shown } = session.page.value;
  const [error, good] = [session.error.value, shownWorkspace.value];
  const isOpening = phase.name === "failed" && phase.task.name === "opening";
  const failed = !isOpening && (work !== good || !shown?.live) ? work : null;
  const stale = failed && good && good !== failed;
  const list = useRef<HTMLDivElement>(null);
  // The control that was refused may be far from here, above all on a phone.
  useEffect(() => {
    list.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [notice, error]);
  return (
    <div ref={list} class="stack messages">
      {phase.name === "failed" && (
        <div class="problem row" role="alert">
          <span>
            {error} {stale && "The figure shows the last good result."}
          </span>
          {failed && (
            <WaysOn failed={failed} good={stale ? good : null} refused={phase.cause === "refusal"} />
          )}
          {!failed && phase.cause === "interruption" && (
            <button type="button" onClick={tryAgain}>
              Try again
            </button>
          )}
          {!failed && good && (
            <button type="button" onClick={goBack}>
              Carry on
            </button>
          )}
        </div>
      )}
      {notice && <Told notice={notice} />}
      {storageFailed.value && workspace.value?.source.work && (
        <div class="notice row" role="status">
          <span>This browser’s storage is full or switched off, so a reload would lose this table.</span>
          <button type="button" onClick={() => saveData("covey")}>
            Save it as a project
          </button>
        </div>
      )}
      <Resume />
    </div>
  );
}

function Dismiss({ onClick }: { onClick(): void }) {
  return (
    <button type="button" class="quiet" onClick={onClick}>
      Dismiss
    </button>
  );
}

/** Read before the workbench writes its own fragment. */
const arrivedBare = !location.hash;

/** After a crash people return to the bare address, not to their own. */
function Resume() {
  const [latest, setLatest] = useState<Stored>();
  useEffect(() => {
    // Where storage is denied there is nothing to resume.
    if (arrivedBare)
      listStored().then(
        ([newest]) => setLatest(newest),
        () => {},
      );
  }, []);
  const own = Boolean(workspace.value?.source.work);
  useEffect(() => setLatest(undefined), [own]);
  if (!latest) return null;
  return (
    <div class="notice row">
      <span>You were last working on “{latest.title}”.</span>
      <button type="button" onClick={() => openStored(latest.id)}>
        Open it again
      </button>
      <Dismiss onClick={() => setLatest(undefined)} />
    </div>
  );
}

/** Progress with its Cancel button, and the outcome of a side job. It floats, so that nothing shifts. */
export function Activity({ engineReady }: { engineReady: boolean }) {
  const analysing = session.progress.value;
  const running = runningTask.value ?? (analysing && engineReady ? { ...analysing, cancel } : null);
  const ended = taskOutcome.value;
  useEffect(() => {
    if (!ended || ended.failed || ended.text.length > 60) return;
    const timer = setTimeout(() => (taskOutcome.value = null), 4000);
    return () => clearTimeout(timer);
  }, [ended]);
  return (
    <div class="activity" role="status">
      {running && (
        <div class="toast running">
          <span>{running.stage}…</span>
          <progress value={running.fraction} aria-hidden="true" />
          <button type="button" onClick={running.cancel}>
            Cancel
          </button>
        </div>
      )}
      {ended && (
        <div class={ended.failed ? "toast problem" : "toast"}>
          <span>{ended.text}</span>
          {ended.retry && (
            <button type="button" onClick={ended.retry}>
              Try again
            </button>
          )}
          <Dismiss onClick={() => (taskOutcome.value = null)} />
        </div>
      )}
    </div>
  );
}
