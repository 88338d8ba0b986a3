import { useEffect, useRef, useState } from "preact/hooks";
import { openStored } from "../../state/opening";
import { canUndo, undo } from "../../state/storage/history";
import { storageFailed } from "../../state/storage/keeping";
import { listStored } from "../../state/storage/store";
import { runningTask, taskOutcome } from "../../state/tasks";
import { commit, goBack, openEditor, session, shownWorkspace, workspace } from "../../state/workbench";
import { replacing, revised, subjectOf, type Workspace } from "../../state/workspace";
import { Button, Notice, Problem } from "../controls";
import { useAnswer, useAsync } from "../useAnswer";
import { saveData } from "./result/downloads";

const NOT_STORED = "This browser’s storage is full or switched off, so a reload would lose this table.";
const OFFERS = {
  cancelled: ["Cancelled. This is the last finished result.", "Run it again"],
  outdated: [
    "Covey has changed, and would now find other clusters in this file. These are the ones that you had.",
    "Cluster the file afresh",
  ],
};

const Dismiss = (props: { onClick(): void }) => <Button label="Dismiss" class="quiet" {...props} />;

/** What went wrong or was put aside, each with a way on. */
export function Messages() {
  const list = useRef<HTMLDivElement>(null);
  // The control that was refused may be far from here, above all on a phone.
  useEffect(() => {
    list.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }, [session.page.value.notice, session.error.value]);
  return (
    <div ref={list} class="stack messages">
      <Failure />
      <Told />
      <Notice text={storageFailed.value && workspace.value?.source.work && NOT_STORED}>
        <Button label="Save it as a project" onClick={() => saveData("covey")} />
      </Notice>
      {!workspace.value?.source.work && <Resume />}
    </div>
  );
}

/** Each of its buttons is there only if it can help. */
function Failure() {
  const { phase, work, shown } = session.page.value;
  if (phase.name !== "failed") return null;
  const good = shownWorkspace.value;
  const failed = phase.task.name !== "opening" && (work !== good || !shown?.live) ? work : null;
  const isStale = failed && good && good !== failed;
  const refused = phase.cause === "refusal" ? failed : null;
  const needsRepair = refused && !(isStale && good.data === refused.data);
  const mayPass = failed ? !refused : phase.cause === "interruption";
  return (
    <Problem text={`${phase.problem} ${isStale ? "The figure shows the last good result." : ""}`}>
      {refused && (needsRepair ? <Repair refused={refused} /> : <SeeFaults refused={refused} />)}
      {mayPass && <Button label="Try again" onClick={() => session.dispatch({ type: "retry" })} />}
      {isStale && !needsRepair && <Button label="Go back to it" onClick={goBack} />}
      {!failed && good && <Button label="Carry on" onClick={goBack} />}
    </Problem>
  );
}

/** For a refusal with no good result of this table to return to: without a choice, or else to the cells. */
function Repair({ refused }: { refused: Workspace }) {
  const inputs = [refused.data, refused.recipe];
  const { answer, fresh } = useAnswer("recipes.repair", subjectOf(refused), { inputs, background: true });
  if (!fresh) return null;
  if (!answer) return <SeeFaults refused={refused} orCells />;
  const repaired = revised(refused, replacing(refused.recipe, answer.recipe));
  return <Button label={`Go on without ${answer.dropped}`} onClick={() => commit(repaired)} />;
}

/** Offered if a cell is at fault, or the file can be read another way. With `orCells`, for any table. */
function SeeFaults({ refused, orCells }: { refused: Workspace; orCells?: boolean }) {
  const inputs = [refused.data, refused.recipe];
  const { answer, fresh } = useAnswer("tables.preview", subjectOf(refused), { inputs });
  if (!fresh || !answer) return null;
  const hasChoices = answer.choices.length > 0 || Boolean(refused.data.edits?.length);
  const mayHelp = answer.table ? orCells || answer.table.faults.length > 0 : hasChoices;
  return mayHelp && <Button label="See how the table was read" onClick={openEditor} />;
}

/** What the page did unasked, with the way back. */
export function Told() {
  const { notice } = session.page.value;
  if (!notice) return null;
  const dismiss = <Dismiss onClick={() => session.dispatch({ type: "dismiss" })} />;
  if (notice.kind === "refused") {
    const lead = <strong>“{notice.work.data.file.name}” was not clustered. </strong>;
    return (
      <Problem text={[lead, notice.text]}>
        <Repair refused={notice.work} />
        {dismiss}
      </Problem>
    );
  }
  const [text, label] =
    notice.kind === "dropped" ? [notice.text, canUndo.value && "Undo it"] : OFFERS[notice.kind];
  return (
    <Notice text={text}>
      {label && <Button label={label} onClick={"work" in notice ? () => commit(notice.work) : undo} />}
      {dismiss}
    </Notice>
  );
}

/** Read before the workbench writes its own fragment. */
let mayResume = !location.hash;

/** After a crash people return to the bare address, not to their own. It is offered once. */
function Resume() {
  const [isDismissed, setDismissed] = useState(false);
  const { answer: [latest] = [] } = useAsync(async () => {
    const wanted = mayResume;
    mayResume = false;
    return wanted ? listStored() : [];
  }, []);
  return (
    <Notice text={latest && !isDismissed && `You were last working on “${latest.title}”.`}>
      <Button label="Open it again" onClick={() => openStored(latest.id)} />
      <Dismiss onClick={() => setDismissed(true)} />
    </Notice>
  );
}

/** Progress with its Cancel button, and the outcome of a side job. It floats, so that nothing shifts. */
export function Activity({ engineReady }: { engineReady: boolean }) {
  const analysing = session.progress.value;
  const cancel = () => session.dispatch({ type: "cancel" });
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
        <div class="raised row toast running">
          <span>{running.stage}…</span>
          <progress value={running.fraction} aria-hidden="true" />
          <Button label="Cancel" onClick={running.cancel} />
        </div>
      )}
      {ended && (
        <div class={`raised row toast ${ended.failed ? "problem" : ""}`}>
          <span>{ended.text}</span>
          {ended.retry && <Button label="Try again" onClick={ended.retry} />}
          <Dismiss onClick={() => (taskOutcome.value = null)} />
        </div>
      )}
    </div>
  );
}
