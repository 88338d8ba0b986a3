import { siteUrl } from "../../engine/assets";
import { engine } from "../../engine/client";
import { EngineNotice } from "../../engine/EngineNotice";
import { OfflineNotice } from "../../engine/OfflineNotice";
import { sampleById } from "../../sources/samples";
import { controls } from "../../state/controls";
import { session, shownWorkspace, workspace } from "../../state/workbench";
import { Masthead } from "../Masthead";
import { TableDialog } from "../table/TableDialog";
import { DataPanel } from "./data/DataPanel";
import { DropTarget } from "./data/DropTarget";
import { ReadAs } from "./data/ReadAs";
import { Activity, Messages } from "./Messages";
import { MethodPanel } from "./method/MethodPanel";
import { Notes } from "./Notes";
import { Clusters } from "./result/Clusters";
import { RowsTable } from "./result/RowsTable";
import { ShownVerdict } from "./ShownVerdict";
import { Heading, PreviewStage, Stage } from "./Stage";
import { ByHand } from "./selection/ByHand";
import { SelectionBar } from "./selection/SelectionBar";
import "./layout.css";
import "./panels.css";
import "./tables.css";

/** On a phone, a figure grows to give up to this many rows their names. */
const MOST_NAMED_ROWS = 70;

export function Workbench() {
  const [now, of, preview] = [workspace.value, shownWorkspace.value, session.preview.value];
  const shown = preview ? null : session.shown.value;
  const { recipe, analysis } = controls.value;
  const described = (preview ?? shown)?.analysis;
  const credit = sampleById(shown?.sample)?.credit;
  const rows = shown?.analysis.names?.ends.length ?? 0;
  const namedRows = rows <= MOST_NAMED_ROWS ? rows : 0;

  return (
    <>
      <Masthead page="index">
        <OfflineNotice />
      </Masthead>
      <main class="workbench">
        <div class="stage" style={{ "--named-rows": namedRows }}>
          <Heading shown={shown} />
          {described && <ReadAs analysis={described} editable={!preview} />}
          <Messages />
          {now && <ByHand now={now} />}
          {shown && of ? (
            <>
              <ShownVerdict shown={shown} of={of} />
              <Clusters shown={shown} />
              <Stage shown={shown} of={of} />
            </>
          ) : preview ? (
            <PreviewStage preview={preview} />
          ) : (
            <div class="result-figure" />
          )}
          {shown && of && <SelectionBar analysis={shown.analysis} names={of.names} />}
        </div>
        <div class="sidebar">
          <DataPanel workspace={now} recipe={recipe} analysis={analysis} />
          <MethodPanel recipe={recipe} analysis={analysis} />
        </div>
        {shown && of && (
          <div class="findings">
            <Notes shown={shown} />
            <RowsTable shown={shown} names={of.names} />
            <p class="help">
              {credit && `Data: ${credit} `}Covey is free software:{" "}
              <a href={siteUrl("NOTICES.txt")} download="NOTICES.txt">
                licences
              </a>
              .
            </p>
          </div>
        )}
        <div class="floating">
          <EngineNotice />
          <Activity engineReady={engine.status.value.state === "ready"} />
        </div>
      </main>
      <DropTarget />
      {session.page.value.editing && now && <TableDialog key={now.tableId} work={now} />}
    </>
  );
}
