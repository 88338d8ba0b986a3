import { useState } from "preact/hooks";
import { engine } from "../engine/client";
import { Button, Fold, Notice, Problem } from "../panels/controls";
import { Verdict } from "../panels/verdict/Verdict";
import { ReadAs } from "../panels/workbench/data/ReadAs";
import { Activity, Told } from "../panels/workbench/Messages";
import { MethodPanel } from "../panels/workbench/method/MethodPanel";
import { Notes, summary } from "../panels/workbench/Notes";
import { Clusters } from "../panels/workbench/result/Clusters";
import { FigureDialog } from "../panels/workbench/result/FigureDialog";
import { Stage } from "../panels/workbench/Stage";
import { ByHand, SelectionBar } from "../panels/workbench/selection/SelectionBar";
import { goBack, session, shownWorkspace } from "../state/workbench";
import "../panels/workbench/layout.css";
import "../panels/workbench/tables.css";
import "./notebook.css";

const NO_ANSWER =
  "The kernel has not answered for a while. If it is running a cell, wait. If it was restarted, run this cell again.";

/** The workbench without its ways in and out, which in a notebook are Python's. */
export function Notebook() {
  const [shown, of, error] = [session.shown.value, shownWorkspace.value, session.error.value];
  const [isSaving, setSaving] = useState(false);
  return (
    <main class="notebook">
      <div class="stack stage">
        <Notice text={engine.status.value.state === "stalled" && NO_ANSWER} />
        <Problem text={error}>
          {shown && <Button label="Go back to the last good result" onClick={goBack} />}
        </Problem>
        <Told />
        <ByHand />
        {shown && of ? (
          <>
            <ReadAs analysis={shown.analysis} />
            <Verdict shown={shown} />
            <Stage shown={shown} of={of} />
            <SelectionBar analysis={shown.analysis} />
            <Button label="Save the figure" class="link" onClick={() => setSaving(true)} />
            <Fold title="Notes" detail={summary(shown.analysis)}>
              <Notes analysis={shown.analysis} />
            </Fold>
          </>
        ) : (
          <p class="result-figure help">{!error && "Waiting for the kernel…"}</p>
        )}
      </div>
      <div class="sidebar">
        {shown && <MethodPanel />}
        {shown && <Clusters shown={shown} />}
      </div>
      <div class="floating">
        <Activity engineReady={Boolean(shown)} />
      </div>
      {isSaving && <FigureDialog onClose={() => setSaving(false)} />}
    </main>
  );
}
