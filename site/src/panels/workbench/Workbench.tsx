import { siteUrl } from "../../engine/assets";
import { engine } from "../../engine/client";
import { EngineNotice } from "../../engine/EngineNotice";
import { sampleById } from "../../sources/samples";
import type { Shown } from "../../state/answers";
import { canUndo, undo } from "../../state/storage/history";
import { openEditor, session, shownWorkspace, workspace } from "../../state/workbench";
import { counted } from "../../views/numbers";
import { Button } from "../controls";
import { Masthead } from "../Masthead";
import { TableDialog } from "../table/TableDialog";
import { Verdict } from "../verdict/Verdict";
import { DataPanel } from "./data/DataPanel";
import { DropTarget } from "./data/DropTarget";
import { ReadAs } from "./data/ReadAs";
import { Activity, Messages } from "./Messages";
import { MethodPanel } from "./method/MethodPanel";
import { Notes, summary } from "./Notes";
import { Clusters } from "./result/Clusters";
import { DownloadMenu } from "./result/DownloadMenu";
import { RowsTable } from "./result/RowsTable";
import { PreviewStage, Stage } from "./Stage";
import { ByHand, SelectionBar } from "./selection/SelectionBar";
import "./layout.css";
import "./tables.css";

/** On a phone, a figure grows to give up to this many rows their names. */
const MOST_NAMED_ROWS = 70;

/** The table's title, and what can be done with it. */
function Heading({ shown }: { shown: Shown | null }) {
  const preview = session.preview.value;
  const of = (preview ? null : shownWorkspace.value) ?? workspace.value;
  const sample = sampleById(of?.source.sample);
  return (
    <div class="row heading">
      <h1 class="clip">{sample?.title ?? of?.data.file.name ?? "Covey"}</h1>
      <div class="row">
        <Button label="Undo" class="quiet undo" disabled={!canUndo.value} onClick={undo} />
        <Button label="Check and edit" disabled={!of} onClick={openEditor} />
        {shown && <DownloadMenu shown={shown} />}
      </div>
      <p class="help">
        {sample?.blurb ?? (!of && "Finds the groups in a table, and says whether to believe them.")}{" "}
        <span role="status">
          {shown && summary(shown.analysis)}
          {preview && `${counted(preview.analysis.row_count, preview.analysis.noun)}.`}
        </span>
      </p>
    </div>
  );
}

export function Workbench() {
  const [now, of, preview] = [workspace.value, shownWorkspace.value, session.preview.value];
  const shown = preview ? null : session.shown.value;
  const described = (preview ?? shown)?.analysis;
  const credit = sampleById(shown?.sample)?.credit;
  const rows = shown?.analysis.names?.ends.length ?? 0;
  const namedRows = rows <= MOST_NAMED_ROWS ? rows : 0;

  return (
    <>
      <Masthead page="index" />
      <main class="workbench">
        <div class="stack stage" style={{ "--named-rows": namedRows }}>
          <Heading shown={shown} />
          {described && <ReadAs analysis={described} editable={!preview} />}
          <Messages />
          <ByHand />
          {shown && of ? (
            <>
              <Verdict shown={shown} />
              <Clusters shown={shown} />
              <Stage shown={shown} of={of} />
            </>
          ) : preview ? (
            <PreviewStage preview={preview} />
          ) : (
            <div class="result-figure" />
          )}
          {shown && of && <SelectionBar analysis={shown.analysis} />}
        </div>
        <div class="sidebar">
          <DataPanel />
          <MethodPanel />
        </div>
        {shown && of && (
          <div class="stack findings">
            <Notes analysis={shown.analysis} />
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
