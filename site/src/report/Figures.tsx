import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Figure } from "../panels/Figure";
import type { Report, ReportFigure } from "../protocol";
import { drawingOf, FIGURES, type FigureKind, type FigureProps } from "../state/figures";
import { dataAddress, svgFile } from "../views/save";
import type { Mount, SavableView, Selection } from "../views/view";

const CAPTIONS: Partial<Record<FigureKind, string>> = {
  dendrogram:
    "The sooner two rows join, the more alike they are. A number on a branch is its support, from 0 to 1, when the rows are resampled.",
  scatter: "Each row is a point.",
  map: "Each row is a point, placed near its nearest neighbours.",
  heatmap: "The values that were clustered.",
};
/** In pixels. */
const HEIGHTS = { usual: 480, printed: 380, row: 9.5, aroundTheRows: 230 };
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
  const { analysis, names, display, pictures, verdict } = report;
  const kind = figure.kind as FigureKind;
  const listed = Math.max(HEIGHTS.usual, HEIGHTS.aroundTheRows + HEIGHTS.row * analysis.labels.length);
  const height = namesEachRow(kind, report) ? listed : HEIGHTS.usual;
  const [selection, onSelect] = useState<Selection>(null);
  const [flipped, onFlip] = useState(display.flipped as readonly number[] | undefined);
  const [flippedColumns, onFlipColumns] = useState(display.flipped_columns as readonly number[] | undefined);
  const drawing = useMemo(() => drawingOf(kind, figure.answer), [figure]);
  const picture = useMemo(() => pictures && ((point: number) => pictures[point] || undefined), [pictures]);
  const props: FigureProps = {
    ...drawing,
    ...{ analysis, names, display, doubtful: verdict.doubtful, picture, selection, onSelect },
    ...{ flipped, onFlip, flippedColumns, onFlipColumns, support: verdict.support },
  };
  const view = useRef<SavableView<FigureProps> | null>(null);
  // Paper cannot zoom or show a tooltip, so it gets the saved figure, whose names are whole.
  const [onPaper, setOnPaper] = useState<string>();
  useEffect(() => {
    const size = { width: PRINTED_WIDTH, height: namesEachRow(kind, report) ? undefined : HEIGHTS.printed };
    const svg = printed && view.current?.toSvg(size);
    if (svg) svgFile(svg).then(dataAddress).then(setOnPaper);
  }, [flipped, flippedColumns]);
  return (
    <figure class="report-figure" style={{ "--height": `${height}px` }}>
      <div class="report-shown">
        <Figure
          mount={FIGURES[kind].mount as Mount<FigureProps, SavableView<FigureProps>>}
          props={props}
          viewRef={view}
        />
      </div>
      {onPaper && <img class="report-printed" src={onPaper} alt="" />}
      <figcaption class="help">
        <b>{FIGURES[kind].title}.</b> {[CAPTIONS[kind], ...figure.answer.notes, ...notes].join(" ")}
      </figcaption>
    </figure>
  );
}
