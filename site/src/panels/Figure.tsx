import { type ComponentType, type Ref, render } from "preact";
import { useImperativeHandle, useRef } from "preact/hooks";
import { type Drawing, FIGURES } from "../state/figures";
import { useLatest, useUnhurried } from "../views/parts/hooks";
import type { PageSize, ResultProps, ToSvg } from "../views/view";

/** Unless `asOnScreen`, with nothing selected, found, collapsed or zoomed. */
export type SaveFigure = (page: PageSize, asOnScreen?: boolean) => SVGSVGElement;

export interface FigureProps extends Omit<ResultProps, "toSvg"> {
  drawing: Drawing;
  /** Receives the way to save the figure. */
  save?: Ref<SaveFigure>;
}

/** With more rows, the figure follows the rest of the page in a task of its own. */
const MANY_ROWS = 100_000;

/** Whichever figure `drawing` holds, in an element that the page sizes. It is drawn again only when its data changes. */
export function Figure(props: FigureProps) {
  const { drawing, save, onSelect, onDisplay, onCut, ...data } = props;
  const View = FIGURES[drawing.kind].View as ComponentType<ResultProps>;
  const [latest, onScreen] = [useLatest(props), useRef<ToSvg>(null)];
  const offer: ResultProps = {
    ...drawing,
    ...data,
    doubtful: data.display.marks === false ? null : data.doubtful,
    onSelect: (selection) => latest.current.onSelect(selection),
    onDisplay: (change) => latest.current.onDisplay(change),
    onCut: onCut && ((height) => latest.current.onCut?.(height)),
  };

  useImperativeHandle(
    save ?? null,
    (): SaveFigure => (page, asOnScreen) => {
      // Describe has nothing to clear, and is saved on the tab that is open.
      if ((asOnScreen || drawing.kind === "describe") && onScreen.current) return onScreen.current(page);
      // A figure that was never on screen has no zoom.
      const [holder, fresh] = [document.createElement("div"), { current: null as ToSvg | null }];
      const cleared = {
        selection: null,
        matches: null,
        columnMatches: [],
        display: { ...data.display, collapsed: [] },
      };
      render(<View {...offer} {...cleared} toSvg={fresh} />, holder);
      const svg = fresh.current?.(page) as SVGSVGElement;
      render(null, holder);
      return svg;
    },
  );

  const figure = () => (
    <div class="result-figure" data-view={drawing.kind}>
      <View key={drawing.kind} {...offer} toSvg={onScreen} />
    </div>
  );
  const inputs = [drawing, !onCut, ...Object.values(data)];
  return useUnhurried(figure, inputs, data.analysis.rows.length > MANY_ROWS) ?? <div class="result-figure" />;
}
