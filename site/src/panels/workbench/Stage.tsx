import { useState } from "preact/hooks";
import { EmbedDialog } from "../../embed/share/EmbedDialog";
import type { Unclustered } from "../../protocol";
import { sampleById } from "../../sources/samples";
import { pinned } from "../../state/auto";
import { canUndo, undo } from "../../state/history";
import { select, selection } from "../../state/selection";
import type { Shown } from "../../state/session";
import { same } from "../../state/values";
import { assessment } from "../../state/verdict";
import {
  changeDisplay,
  changeRecipe,
  openEditor,
  renameCluster,
  session,
  shownWorkspace,
  workspace,
} from "../../state/workbench";
import type { Workspace } from "../../state/workspace";
import { counted, formatCount } from "../../views/numbers";
import { PreviewFigure } from "../PreviewFigure";
import { ResultFigure } from "../ResultFigure";
import { ReadAs } from "./data/ReadAs";
import { DownloadMenu } from "./result/DownloadMenu";
import { figureRef } from "./result/figure-file";
import { Toolbar } from "./Toolbar";

/** The table's title, and what can be done with it. */
export function Heading({ shown }: { shown: Shown | null }) {
  const [embedding, setEmbedding] = useState(false);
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
        <button type="button" disabled={!shown} onClick={() => setEmbedding(true)}>
          Embed
        </button>
        {shown && <DownloadMenu tree={Boolean(shown.analysis.tree)} />}
      </div>
      <p class="help">
        {sample?.blurb ?? (!of && "Finds the groups in a table, and says whether to believe them.")}{" "}
        <span role="status">
          {shown && summary(shown)}
          {preview && `${counted(preview.analysis.row_count, "row")}.`}
        </span>
      </p>
      {embedding && of && shown && (
        <EmbedDialog target={{ workspace: of, shown }} onClose={() => setEmbedding(false)} />
      )}
    </div>
  );
}

export function summary({ analysis: { rows, row_count, clusters, noun } }: Shown): string {
  const share = rows.length < row_count ? `${formatCount(rows.length)} of ` : "";
  const noise = clusters.noise ? `, but for ${formatCount(clusters.noise)} left as noise` : "";
  return `${share}${counted(row_count, noun)} in ${counted(clusters.count, "cluster")}${noise}.`;
}

/** The figure, with its own controls above and its caption below. */
export function Stage({ shown, of, editable = true }: { shown: Shown; of: Workspace; editable?: boolean }) {
  const [matches, setMatches] = useState<Int32Array | null>(null);
  const { drawing } = shown;
  const example = sampleById(shown.sample)?.example;
  const offered = example && drawing.kind === "scatter" && !same(example.display.axes, shown.display.axes);
  const { notes = [] } = drawing;
  return (
    <>
      <ReadAs analysis={shown.analysis} editable={editable} />
      <Toolbar shown={shown} onMatches={setMatches} />
      <ResultFigure
        shown={shown}
        names={of.names}
        files={of.pictures}
        address={of.source.data}
        selection={selection.value}
        onSelect={select}
        matches={matches}
        doubtful={assessment.value?.doubtful}
        support={assessment.value?.support}
        onCut={(height) => changeRecipe(pinned(shown.analysis, { height }))}
        onRename={of === workspace.value ? renameCluster : undefined}
        onDisplay={changeDisplay}
        viewRef={figureRef}
      />
      <p class="caption help">
        {notes.join(" ")}{" "}
        {offered && (
          <button type="button" class="link" onClick={() => changeDisplay(example.display)}>
            Try: {example.title}
          </button>
        )}
      </p>
    </>
  );
}

/** A new table, until Auto has chosen. It is laid out as `Stage` is, so that the points hold still. */
export function PreviewStage({ preview }: { preview: Unclustered }) {
  return (
    <>
      <ReadAs analysis={preview.analysis} />
      <p class="choosing">Auto is trying several methods. The rows get their colours when it has chosen.</p>
      <PreviewFigure preview={preview} />
      <p class="caption" />
    </>
  );
}
