import { useState } from "preact/hooks";
import { engine } from "../engine/client";
import { Fold } from "../panels/workbench/controls";
import { ReadAs } from "../panels/workbench/data/ReadAs";
import { Activity, Told } from "../panels/workbench/Messages";
import { MethodPanel } from "../panels/workbench/method/MethodPanel";
import { Notes } from "../panels/workbench/Notes";
import { Clusters } from "../panels/workbench/result/Clusters";
import { FigureDialog } from "../panels/workbench/result/FigureDialog";
import { ShownVerdict } from "../panels/workbench/ShownVerdict";
import { Stage, summary } from "../panels/workbench/Stage";
import { ByHand } from "../panels/workbench/selection/ByHand";
import { SelectionBar } from "../panels/workbench/selection/SelectionBar";
import { controls } from "../state/controls";
import type { Shown } from "../state/session";
import { goBack, session, shownWorkspace, workspace } from "../state/workbench";
import "../panels/workbench/layout.css";
import "../panels/workbench/panels.css";
import "../panels/workbench/tables.css";
import "./notebook.css";

const NO_ANSWER =
  "The kernel has not answered for a while. If it is running a cell, wait. If it was restarted, run this cell again.";

/** The workbench without its ways in and out, which in a notebook are Python's. */
export function Notebook() {
  const [shown, of, error] = [session.shown.value, shownWorkspace.value, session.error.value];
  const { notice } = session.page.value;
  return (
    <main class="notebook">
      <div class="stage">
        {engine.status.value.state === "stalled" && (
          <p class="notice" role="status">
            {NO_ANSWER}
          </p>
        )}
        {error && (
          <div class="problem row" role="alert">
            <span>{error}</span>
            {shown && (
              <button type="button" onClick={goBack}>
                Go back to the last good result
              </button>
            )}
          </div>
        )}
        {notice && <Told notice={notice} />}
        {workspace.value && <ByHand now={workspace.value} />}
        {shown && <ReadAs analysis={shown.analysis} />}
        {shown && of ? (
          <Stage shown={shown} of={of} />
        ) : (
          <p class="result-figure waiting help">{!error && "Waiting for the kernel…"}</p>
        )}
      </div>
      <div class="sidebar">
        {shown && <MethodPanel {...controls.value} />}
        {shown && <Clusters shown={shown} />}
      </div>
      {shown && of && (
        <div class="findings">
          <SelectionBar analysis={shown.analysis} names={of.names} />
          <ShownVerdict shown={shown} of={of} />
          <Foot shown={shown} />
        </div>
      )}
      <div class="floating">
        <Activity engineReady={Boolean(shown)} />
      </div>
    </main>
  );
}

function Foot({ shown }: { shown: Shown }) {
  const [saving, setSaving] = useState(false);
  return (
    <div class="foot">
      <Fold title="Notes" detail={summary(shown)}>
        <Notes shown={shown} />
      </Fold>
      <button type="button" class="link" onClick={() => setSaving(true)}>
        Save the figure
      </button>
      {saving && <FigureDialog onClose={() => setSaving(false)} />}
    </div>
  );
}
