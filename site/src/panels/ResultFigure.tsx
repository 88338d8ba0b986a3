import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { FIGURES, type FigureProps } from "../state/figures";
import type { Display } from "../state/fragment";
import { findPictures } from "../state/pictures";
import type { Shown } from "../state/session";
import type { Mount, PageSize, ResultProps, SavableView } from "../views/view";
import { Figure } from "./Figure";

interface ResultFigureProps extends Omit<ResultProps, "analysis" | "picture"> {
  shown: Shown;
  /** Image files that came with the table. */
  files?: readonly File[];
  /** The table's address, if it has one. */
  address?: string;
  matches?: Int32Array | null;
  columnMatches?: string[];
  support?: Float64Array | null;
  onCut?(height: number): void;
  onDisplay(change: Display): void;
  viewRef?: { current: SavableFigure | null };
}

export interface SavableFigure {
  /** Unless `asOnScreen`, with nothing selected, found, collapsed or zoomed. */
  toSvg(size: PageSize, asOnScreen: boolean): SVGSVGElement;
}

const NO_FILES: File[] = [];
const HOSTS_AT_ONCE = 3;
const MANY_ROWS = 100_000;

/** Whichever figure `shown` holds, in an element of class `result-figure`, which the page sizes. */
export function ResultFigure(props: ResultFigureProps) {
  const { shown, files = NO_FILES, address, onDisplay, viewRef, ...rest } = props;
  const { analysis, drawing, display, subject } = shown;
  const [consent, setConsent] = useState({ file: subject.data.file, hosts: [] as string[] });
  const { picture, waiting } = useMemo(
    () => findPictures(analysis, files, consent.file === subject.data.file ? consent.hosts : [], address),
    [analysis, files, consent, address],
  );
  const offered = waiting.slice(0, HOSTS_AT_ONCE);
  const allow = () => {
    const before = consent.file === subject.data.file ? consent.hosts : [];
    setConsent({ file: subject.data.file, hosts: [...before, ...offered] });
  };

  const offer: FigureProps = {
    ...rest,
    ...drawing,
    analysis,
    picture,
    display,
    doubtful: display.marks === false ? null : props.doubtful,
    onStatistic: (statistic) => onDisplay({ statistic }),
    flipped: display.flipped ?? [],
    onFlip: (flipped) => onDisplay({ flipped: [...flipped] }),
    flippedColumns: display.flipped_columns ?? [],
    onFlipColumns: (flipped) => onDisplay({ flipped_columns: [...flipped] }),
    collapsed: display.collapsed ?? [],
    onCollapse: (collapsed) => onDisplay({ collapsed: [...collapsed] }),
  };
  const mount = FIGURES[drawing.kind].mount as Mount<FigureProps, SavableView<FigureProps>>;
  const view = useRef<SavableView<FigureProps> | null>(null);
  const toSvg: SavableFigure["toSvg"] = (size, asOnScreen) => {
    // Describe has nothing to clear, and is saved on the tab that is open.
    if ((asOnScreen || drawing.kind === "describe") && view.current) return view.current.toSvg(size);
    // A view that was never on screen has no working state.
    const fresh = mount(document.createElement("div"));
    fresh.update({ ...offer, selection: null, matches: null, columnMatches: [], collapsed: [] });
    const svg = fresh.toSvg(size);
    fresh.destroy();
    return svg;
  };
  useLayoutEffect(() => {
    if (viewRef) viewRef.current = { toSvg };
  });
  return (
    <>
      {offered.length > 0 && (
        <p class="notice row">
          This table points to pictures elsewhere. Loading them tells that host which ones you see.
          <button type="button" onClick={allow}>
            Load pictures from {offered.join(", ")}
          </button>
        </p>
      )}
      <Figure
        key={drawing.kind}
        class="result-figure"
        mount={mount}
        props={offer}
        late={analysis.rows.length > MANY_ROWS}
        viewRef={view}
      />
    </>
  );
}
