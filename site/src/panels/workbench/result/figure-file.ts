// The figure on screen as a file, and the user's choices about that.
import { signal } from "@preact/signals";
import { download, stemOf } from "../../../sources/files";
import { runTask } from "../../../state/tasks";
import { session } from "../../../state/workbench";
import { layOutPage, type PageLayout } from "../../../views/frame/paper";
import { pngFile, svgFile } from "../../../views/save";
import type { SaveFigure } from "../../Figure";

export interface FigureOptions extends PageLayout {
  dpi: number;
  /** Keeps the selection, the zoom and the marks of a search. */
  asOnScreen: boolean;
}

/** The figure on screen. */
export const figureRef: { current: SaveFigure | null } = { current: null };

const USUAL: FigureOptions = { textSize: 7, title: "", dpi: 300, asOnScreen: false };
const chosen = signal<{ options: FigureOptions; file?: File; kind?: string }>({ options: USUAL });

/** A size holds for every figure. A title and the working state hold only for the one that they were chosen for. */
export function figureOptions(): FigureOptions {
  const [{ options, file, kind }, shown] = [chosen.value, session.shown.value];
  const isSame = file === shown?.subject.data.file && kind === shown?.drawing.kind;
  return isSame ? options : { ...options, title: "", asOnScreen: false };
}

export function changeFigureOptions(change: Partial<FigureOptions>): void {
  const shown = session.shown.peek();
  chosen.value = {
    options: { ...figureOptions(), ...change },
    file: shown?.subject.data.file,
    kind: shown?.drawing.kind,
  };
}

export function drawFigure(options: FigureOptions): SVGSVGElement | undefined {
  const figure = figureRef.current;
  return figure ? layOutPage((size) => figure(size, options.asOnScreen), options) : undefined;
}

export function saveFigure(suffix: "svg" | "png"): void {
  const [shown, options] = [session.shown.peek(), figureOptions()];
  runTask("Drawing the figure", async () => {
    const svg = drawFigure(options);
    if (!shown || !svg) return;
    const picture = await (suffix === "svg" ? svgFile(svg) : pngFile(svg, options.dpi));
    const name = `${stemOf(shown.subject.data.file)}-${shown.drawing.kind}.${suffix}`;
    download(new File([picture], name, { type: picture.type }));
  });
}
