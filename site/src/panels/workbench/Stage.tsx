import { useState } from "preact/hooks";
import type { Unclustered } from "../../protocol";
import { sampleById } from "../../sources/samples";
import { pinned } from "../../state/auto";
import { canUndo, undo } from "../../state/history";
import { select, selection } from "../../state/selection";
import type { Shown } from "../../state/session";
import { assessment } from "../../state/verdict";
import {
  changeDisplay,
  changeRecipe,
  openEditor,
  session,
  shownWorkspace,
  workspace,
} from "../../state/workbench";
import type { Workspace } from "../../state/workspace";
import { counted, formatCount } from "../../views/numbers";
import { PreviewFigure } from "../PreviewFigure";
import { ResultFigure } from "../ResultFigure";
import { DownloadMenu } from "./result/DownloadMenu";
import { figureRef } from "./result/figure-file";
import { Toolbar } from "./Toolbar";
import type { Matches } from "./toolbar/Find";

/** The table's title, and what can be done with it. */
export function Heading({ shown }: { shown: Shown | null }) {
  const preview = session.preview.value;
  const of = (preview ? null : shownWorkspace.value) ?? workspace.value;
  const sample = sampleById(of?.source.sample);
  return (
    <div class="heading">
      <h1>{sample?.title ?? of?.data.file.name ?? "Covey"}</h1>
      <div class="row">
        <button type="button" class="quiet undo" disabled={!canUndo.value} onClick={undo}>
          Undo
        </button>
        <button type="button" disabled={!of} onClick={openEditor}>
          Check and edit
        </button>
        {shown && <DownloadMenu shown={shown} />}
      </div>
      <p class="help">
        {sample?.blurb ?? (!of && "Finds the groups in a table, and says whether to believe them.")}{" "}
        <span role="status">
          {shown && summary(shown)}
          {preview && `${counted(preview.analysis.row_count, "row")}.`}
        </span>
      </p>
    </div>
  );
}

export function summary({ analysis: { rows, row_count, clusters, noun } }: Shown): string {
  const share = rows.length < row_count ? `${formatCount(rows.length)} of ` : "";
  const noise = clusters.noise ? `, but for ${counted(clusters.noise, "unusual one")}` : "";
  return `${share}${counted(row_count, noun)} in ${counted(clusters.count, "cluster")}${noise}.`;
}

/** The figure, with its own controls above and its caption below. */
export function Stage({ shown, of }: { shown: Shown; of: Workspace }) {
  const [matches, setMatches] = useState<Matches>({});
  return (
    <>
      <Toolbar shown={shown} onMatches={setMatches} />
      <ResultFigure
        shown={shown}
        names={of.names}
        files={of.pictures}
        address={of.source.data}
        selection={selection.value}
        onSelect={select}
        {...matches}
        doubtful={assessment.value?.doubtful}
        support={assessment.value?.support}
        onCut={(height) => changeRecipe(pinned(shown.analysis, { height }))}
        onDisplay={changeDisplay}
        viewRef={figureRef}
      />
      <p class="caption help">{shown.drawing.notes?.join(" ")}</p>
    </>
  );
}

/** A new table, until Auto has chosen. It is laid out as `Stage` is, so that the points hold still. */
export function PreviewStage({ preview }: { preview: Unclustered }) {
  return (
    <>
      <p class="verdict choosing">
        Auto is trying several methods.{" "}
        {preview.analysis.clusters.count
          ? "These colours are a quick first guess, and may change."
          : "The rows get their colours when it has chosen."}
      </p>
      <div class="toolbar" />
      <PreviewFigure preview={preview} />
      <p class="caption" />
    </>
  );
}
