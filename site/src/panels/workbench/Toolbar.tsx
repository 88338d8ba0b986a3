import { FIGURES, figuresOf } from "../../state/figures";
import type { Shown } from "../../state/session";
import { changeDisplay } from "../../state/workbench";
import { Segments } from "./controls";
import { Find, type Matches } from "./toolbar/Find";
import { HeatmapOptions, Strips } from "./toolbar/HeatmapOptions";
import { PointOptions } from "./toolbar/PointOptions";

interface ToolbarProps {
  shown: Shown;
  onMatches(found: Matches): void;
}

/** The choices that change the picture, not the clusters. */
export function Toolbar({ shown, onMatches }: ToolbarProps) {
  const { analysis, drawing } = shown;
  return (
    <div class="toolbar">
      <Segments
        label="Figure"
        value={drawing.kind}
        options={figuresOf(analysis).map((kind) => [kind, FIGURES[kind].title] as const)}
        onChange={(figure) => changeDisplay({ figure })}
      />
      <div class="toolbar-options">
        {"scatter" in drawing && <PointOptions shown={shown} scatter={drawing.scatter} />}
        {drawing.kind === "dendrogram" && (
          <Strips shown={shown} choices={drawing.choices} strips={drawing.strips} />
        )}
        {drawing.kind === "heatmap" && (
          <>
            <Strips
              shown={shown}
              choices={drawing.heatmap.strip_choices}
              strips={[...drawing.heatmap.row_strips, ...drawing.heatmap.column_strips]}
            />
            <HeatmapOptions shown={shown} heatmap={drawing.heatmap} />
          </>
        )}
        {(drawing.kind === "dendrogram" || drawing.kind === "heatmap" || analysis.texts) && (
          <Find key={shown.subject.data.file} shown={shown} onMatches={onMatches} />
        )}
      </div>
    </div>
  );
}
