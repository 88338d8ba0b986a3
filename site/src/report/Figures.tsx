import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Figure, type SaveFigure } from "../panels/Figure";
import type { Report, ReportFigure } from "../protocol";
import { type Drawing, FIGURES, type FigureKind } from "../state/figures";
import { dataAddress, svgFile } from "../views/save";
import type { Selection } from "../views/view";

const CAPTIONS: Partial<Record<FigureKind, string>> = {
  dendrogram:
    "The sooner two rows join, the more alike they are. A number on a branch is its support, from 0 to 1, when the rows are resampled.",
  scatter: "Each row is a point.",
  map: "Each row is a point, placed near its nearest neighbours.",
  heatmap: "The values that were clustered.",
};
/** In pixels. */
const HEIGHTS = { usual: 480, printed: 430, row: 9.5, aroundTheRows: 230 };
const PRINTED_WIDTH = 666;
/** With more rows than this on a page, their names could not be read. */
const MOST_NAMED_ROWS = 140;

export function namesEachRow(kind: string, { analysis, pictures }: Report): boolean {
  const listsRows = kind === "heatmap" || (kind === "dendrogram" && !pictures);
  return listsRows && !!analysis.names && analysis.labels.length <= MOST_NAMED_ROWS;
}

interface ReportedFigureProps {
  report: Report;
  figure: ReportFigure;
  notes?: string[];
  printed?: boolean;
}

export function ReportedFigure({ report, figure, notes = [], printed }: ReportedFigureProps) {
  const { analysis, names, pictures, verdict } = report;
  const drawing = figure as Drawing;
  const { kind } = drawing;
  const listed = Math.max(HEIGHTS.usual, HEIGHTS.aroundTheRows + HEIGHTS.row * analysis.labels.length);
  const height = namesEachRow(kind, report) ? listed : HEIGHTS.usual;
  const [selection, onSelect] = useState<Selection>(null);
  const [display, setDisplay] = useState(report.display);
  const picture = useMemo(() => pictures && ((point: number) => pictures[point] || undefined), [pictures]);
  const save = useRef<SaveFigure>(null);
  // Paper cannot zoom or show a tooltip, so it gets the saved figure, whose names are whole.
  const [onPaper, setOnPaper] = useState<string>();
  useEffect(() => {
    const size = { width: PRINTED_WIDTH, height: namesEachRow(kind, report) ? undefined : HEIGHTS.printed };
    const svg = printed && save.current?.(size);
    if (svg) svgFile(svg).then(dataAddress).then(setOnPaper);
  }, [display]);
  return (
    <figure class="report-figure" style={{ "--height": `${height}px` }}>
      <div class={onPaper ? "report-shown" : undefined}>
        <Figure
          {...{ analysis, drawing, names, display, picture, selection, onSelect, save }}
          doubtful={verdict.doubtful}
          support={verdict.support}
          onDisplay={(change) => setDisplay({ ...display, ...change })}
        />
      </div>
      {onPaper && <img class="report-printed" src={onPaper} alt="" />}
      <figcaption class="help">
        <b>{FIGURES[kind].title}.</b> {[CAPTIONS[kind], ...figure.answer.notes, ...notes].join(" ")}
      </figcaption>
    </figure>
  );
}
