import { useEffect, useRef, useState } from "preact/hooks";
import { failedOpening, openStored } from "../../state/opening";
import { listStored, type Stored } from "../../state/storage/store";
import { runningTask, taskOutcome } from "../../state/tasks";
import {
  cancel,
  commit,
  goBack,
  notice,
  session,
  setAside,
  shownWorkspace,
  storageFailed,
  workspace,
} from "../../state/workbench";
import { Repair, WaysOn } from "./Remedies";
import { saveData } from "./result/downloads";

/** What went wrong or was put aside, each with a way on. */
export function Messages() {
  const [aside, error] = [setAside.value, session.error.value];
  const [now, good, told] = [workspace.value, shownWorkspace.value, notice.value];
  const failed = now && (now !== good || !session.shown.value?.live) ? now : null;
  const stale = failed && good && good !== failed;
  const offer = told?.offer;
  const list = useRef<HTMLDivElement>(null);
  // The control that was refused may be far from here, above all on a phone.
  useEffect(() => {
    list.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [aside?.problem, error]);
  return (
    <div ref={list} class="messages">
      {aside?.problem && (
        <div class="problem row" role="alert">
          <span>
            <strong>“{aside.workspace.data.file.name}” was not clustered.</strong> {aside.problem}
          </span>
          <Repair refused={aside.workspace} />
          <Dismiss onClick={() => (setAside.value = null)} />
        </div>
      )}
      {error && (
        <div class="problem row" role="alert">
          <span>
            {error} {stale && "The figure shows the last good result."}
          </span>
          {failed && <WaysOn failed={failed} good={stale ? good : null} refused={session.refused.value} />}
          {failedOpening.value?.error === error && (
            <button type="button" onClick={failedOpening.value.retry}>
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
      {told && (
        <div class="notice row" role="status">
          <span>{told.text}</span>
          {offer && (
            <button
              type="button"
              onClick={() => {
                notice.value = null;
                commit(offer.workspace);
              }}
            >
              {offer.title}
            </button>
          )}
          <Dismiss onClick={() => (notice.value = null)} />
        </div>
      )}
      {aside && !aside.problem && (
        <div class="notice row" role="status">
          <span>Cancelled. This is the last finished result.</span>
          <button type="button" onClick={() => commit(aside.workspace)}>
            Run it again
          </button>
          <Dismiss onClick={() => (setAside.value = null)} />
        </div>
      )}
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
