import { signal } from "@preact/signals";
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

const captionOf = ({ kind, answer }: ReportFigure, notes: string[] = []) => (
  <figcaption class="help">
    <b>{FIGURES[kind as FigureKind].title}.</b>{" "}
    {[CAPTIONS[kind as FigureKind], ...answer.notes, ...notes].join(" ")}
  </figcaption>
);

/** Each figure's picture for paper, by its kind, once the figure on screen has made it. */
const printed = signal<Record<string, string>>({});

/** What paper has in the place of a `ReportedFigure`. */
export function PrintedFigure({ figure, notes }: { figure: ReportFigure; notes?: string[] }) {
  const picture = printed.value[figure.kind];
  return (
    <figure class="report-printed">
      {picture && <img src={picture} alt="" />}
      {captionOf(figure, notes)}
    </figure>
  );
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
  // Paper cannot zoom or show a tooltip, so it gets the saved figure, whose names are whole.
  useEffect(() => {
    const tall = HEIGHTS.printed + (figure === report.figures[0] ? 90 : 0) + (kind === "heatmap" ? 130 : 0);
    const size = { width: PRINTED_WIDTH, height: namesEachRow(kind, report) ? undefined : tall };
    const svg = view.current?.toSvg(size);
    if (svg)
      svgFile(svg)
        .then(dataAddress)
        .then((picture) => (printed.value = { ...printed.peek(), [kind]: picture }));
  }, [flipped, flippedColumns]);
  return (
    <figure class="report-shown" style={{ "--height": `${height}px` }}>
      <Figure
        mount={FIGURES[kind].mount as Mount<FigureProps, SavableView<FigureProps>>}
        props={props}
        viewRef={view}
      />
      {captionOf(figure, notes)}
    </figure>
  );
}
