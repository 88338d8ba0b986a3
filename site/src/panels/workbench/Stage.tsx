import { useState } from "preact/hooks";
import type { Unclustered } from "../../protocol";
import type { Shown } from "../../state/answers";
import { FIGURES, figuresOf } from "../../state/figures";
import { assessment } from "../../state/findings";
import { select, selection } from "../../state/selection";
import { changeDisplay, changeResult } from "../../state/workbench";
import type { Workspace } from "../../state/workspace";
import { Segments } from "../controls";
import { PreviewFigure } from "../PreviewFigure";
import { ResultFigure } from "../ResultFigure";
import { figureRef } from "./result/figure-file";
import { Find, type Matches } from "./toolbar/Find";
import { HeatmapOptions, Strips } from "./toolbar/HeatmapOptions";
import { PointOptions } from "./toolbar/PointOptions";

/** The figure, with its own controls above and its caption below. */
export function Stage({ shown, of }: { shown: Shown; of: Workspace }) {
  const [matches, setMatches] = useState<Matches>({});
  const { subject, analysis, drawing } = shown;
  const isSearchable = drawing.kind === "dendrogram" || drawing.kind === "heatmap" || analysis.texts;
  return (
    <>
      <div class="row toolbar">
        <Segments
          label="Figure"
          value={drawing.kind}
          options={figuresOf(analysis).map((kind) => [kind, FIGURES[kind].title] as const)}
          onChange={(figure) => changeDisplay({ figure })}
        />
        {"axes" in drawing.answer && <PointOptions shown={shown} scatter={drawing.answer} />}
        {drawing.kind === "dendrogram" && <Strips {...drawing.answer} />}
        {drawing.kind === "heatmap" && <HeatmapOptions shown={shown} heatmap={drawing.answer} />}
        {isSearchable && <Find key={subject.data.file} shown={shown} onMatches={setMatches} />}
      </div>
      <ResultFigure
        shown={shown}
        names={of.names}
        of={of}
        selection={selection.value}
        onSelect={select}
        {...matches}
        doubtful={assessment.value?.doubtful}
        support={assessment.value?.support}
        onCut={(height) => changeResult({ height })}
        onDisplay={changeDisplay}
        save={figureRef}
      />
      <p class="caption help">{drawing.answer.notes.join(" ")}</p>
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
