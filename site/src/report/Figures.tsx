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
const HEIGHTS = { usual: 480, printed: 310, row: 9.5, aroundTheRows: 230 };
const PRINTED_WIDTH = 666;
/** With more rows than this on a page, their names could not be read. */
const MOST_NAMED_ROWS = 140;

function namesEachRow(kind: FigureKind, { analysis, pictures }: Report): boolean {
  const listsRows = kind === "heatmap" || (kind === "dendrogram" && !pictures);
  return listsRows && !!analysis.names && analysis.labels.length <= MOST_NAMED_ROWS;
}

export function ReportedFigure({
  report,
  figure,
  notes = [],
}: {
  report: Report;
  figure: ReportFigure;
  notes?: string[];
}) {
  const { analysis, names, display, doubtful, pictures, evidence } = report;
  const kind = figure.kind as FigureKind;
  const listed = Math.max(HEIGHTS.usual, HEIGHTS.aroundTheRows + HEIGHTS.row * analysis.labels.length);
  const height = namesEachRow(kind, report) ? listed : HEIGHTS.usual;
  const isLesser = figure !== report.figures[0] && !namesEachRow(kind, report);
  const [selection, onSelect] = useState<Selection>(null);
  const [flipped, onFlip] = useState(display.flipped as readonly number[] | undefined);
  const [flippedColumns, onFlipColumns] = useState(display.flipped_columns as readonly number[] | undefined);
  const drawing = useMemo(() => drawingOf(kind, figure.answer), [figure]);
  const picture = useMemo(() => pictures && ((point: number) => pictures[point] || undefined), [pictures]);
  const props: FigureProps = {
    ...drawing,
    ...{ analysis, names, display, doubtful, picture, selection, onSelect },
    ...{ flipped, onFlip, flippedColumns, onFlipColumns, support: evidence.verdict.support },
  };
  const view = useRef<SavableView<FigureProps> | null>(null);
  const [printed, setPrinted] = useState<string>();
  // Paper cannot zoom or show a tooltip, so it gets the saved figure, whose names are whole.
  useEffect(() => {
    const tall = HEIGHTS.printed + (figure === report.figures[0] ? 90 : 0) + (kind === "heatmap" ? 130 : 0);
    const size = { width: PRINTED_WIDTH, height: namesEachRow(kind, report) ? undefined : tall };
    const svg = view.current?.toSvg(size);
    if (svg) svgFile(svg).then(dataAddress).then(setPrinted);
  }, [flipped, flippedColumns]);
  return (
    <figure style={{ "--height": `${height}px` }}>
      <Figure
        mount={FIGURES[kind].mount as Mount<FigureProps, SavableView<FigureProps>>}
        props={props}
        viewRef={view}
      />
      {printed && <img class={`report-printed ${isLesser ? "lesser" : ""}`} src={printed} alt="" />}
      <figcaption class="help">
        <b>{FIGURES[kind].title}.</b> {[CAPTIONS[kind], ...drawing.notes, ...notes].join(" ")}
      </figcaption>
    </figure>
  );
}
