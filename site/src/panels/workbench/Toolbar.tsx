import { useEffect, useState } from "preact/hooks";
import { engine } from "../../engine/client";
import { FIGURES, figuresOf } from "../../state/figures";
import { select } from "../../state/selection";
import type { Shown } from "../../state/session";
import { changeDisplay } from "../../state/workbench";
import { flagsOf } from "../../views/clusters";
import { formatCount } from "../../views/numbers";
import { Segments } from "./controls";
import { HeatmapOptions, Strips } from "./toolbar/HeatmapOptions";
import { PointOptions } from "./toolbar/PointOptions";

interface ToolbarProps {
  shown: Shown;
  onMatches(points: Int32Array | null): void;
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
        {(drawing.kind === "dendrogram" || drawing.kind === "heatmap") && (
          <Search key={shown.subject.data.file} shown={shown} onMatches={onMatches} />
        )}
      </div>
    </div>
  );
}

function Search({ shown: { subject, analysis }, onMatches }: ToolbarProps) {
  const [text, setText] = useState("");
  const [found, setFound] = useState("");

  useEffect(() => {
    if (!text.trim()) return;
    const search = new AbortController();
    engine.call("results.search", { ...subject, text: text.trim() }, { signal: search.signal }).then(
      (points) => {
        setFound(`${formatCount(points.length)} found`);
        onMatches(points);
        select(points.length ? flagsOf(points, analysis.rows.length) : null);
      },
      // A search fails only with the analysis, whose own message is on screen.
      () => {},
    );
    return () => {
      search.abort();
      onMatches(null);
    };
  }, [text, analysis]);

  return (
    <div class="search">
      <span class="help" role="status">
        {text.trim() && found}
      </span>
      <input
        type="search"
        aria-label="Find a row"
        placeholder="Find a row"
        value={text}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          if (!value) select(null);
        }}
      />
    </div>
  );
}
