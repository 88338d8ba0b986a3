// A figure on a white page, between its title and its legend. It needs no style sheet.
import { render } from "preact";
import { at, rounded } from "../parts/geometry";
import { Text } from "../parts/marks";
import { BOLD, FONT_SIZE, TYPE, wrapped } from "../parts/text";
import type { ToSvg } from "../view";
import { type Key, legendOnPaper } from "./Legend";
import type { Bitmap, Picture } from "./picture";

/** The theme's variables, as they print. */
const PRINTED: Record<string, string> = {
  "var(--paper)": "#ffffff",
  "var(--ink)": "#1b1d21",
  "var(--muted)": "#50555d",
  "var(--rule)": "#d9d9d6",
  "var(--edge)": "#85888f",
  "var(--accent)": "#1c5d99",
};
const [MARGIN, LEAST_PLOT] = [12, 120];
const [TITLE_SIZE, TITLE_LINE] = [15, 18];

/** What each page's `image.bitmap` has yet to show. */
export const unpainted = new WeakMap<SVGSVGElement, Bitmap>();

interface Paper {
  /** Of the plot. */
  width: number;
  height: number;
  /** Of the page. If this is given, the plot takes whatever height the title and the legend leave. */
  wholeHeight?: number;
  title?: string;
  description: string;
  keys?: Key[];
}

export function onPaper(paper: Paper, draw: (width: number, height: number) => Picture): SVGSVGElement {
  const { width, wholeHeight, title, description, keys = [] } = paper;
  const titleLines = title ? wrapped(title, (width * FONT_SIZE) / TITLE_SIZE / BOLD, 4) : [];
  const top = MARGIN + (title ? titleLines.length * TITLE_LINE + 6 : 0);
  const legend = legendOnPaper(keys, width - 16, wholeHeight ? 0.26 * wholeHeight : 0.4 * paper.height);
  const foot = (legend.height && legend.height + 8) + MARGIN;
  const height = wholeHeight ? Math.max(LEAST_PLOT, wholeHeight - top - foot) : paper.height;
  const whole = { width: Math.ceil(width + 2 * MARGIN), height: Math.ceil(top + height + foot) };
  const { marks, bitmap } = draw(width, height);

  const holder = document.createElement("div");
  render(
    // biome-ignore lint/a11y/noSvgWithoutTitle: it has a description, and a title if the user gave one
    <svg role="img" {...TYPE} {...whole} viewBox={`0 0 ${whole.width} ${whole.height}`}>
      {title && <title>{title}</title>}
      <desc>{description}</desc>
      <rect {...whole} fill="var(--paper)" />
      <Text text={titleLines} x={MARGIN} y={MARGIN + 12} size={TITLE_SIZE} bold />
      <g transform={at(MARGIN, top)}>
        {bitmap && <image class="bitmap" {...bitmap.box} preserveAspectRatio="none" />}
        {marks}
        <g class="legend" transform={at(8, height + 8)}>
          {legend.items}
        </g>
      </g>
    </svg>,
    holder,
  );
  for (const name of ["fill", "stroke"]) {
    for (const element of holder.querySelectorAll(`[${name}^="var("]`))
      element.setAttribute(name, PRINTED[element.getAttribute(name) as string]);
  }
  const svg = holder.firstChild as SVGSVGElement;
  if (bitmap) unpainted.set(svg, bitmap);
  return svg;
}

export interface PageLayout {
  /** In millimetres, of the whole figure with its title and legend. What is left open follows its contents. */
  width?: number;
  height?: number;
  /** The size of its labels, in points. It counts only with a `width`. */
  textSize: number;
  title: string;
}

export function layOutPage(toSvg: ToSvg, { width, height, textSize, title }: PageLayout): SVGSVGElement {
  if (!width) return toSvg({ title: title.trim() });
  const pixels = (millimetres: number) => (millimetres * (72 / 25.4) * FONT_SIZE) / textSize;
  const svg = toSvg({
    width: pixels(width) - 2 * MARGIN,
    height: height && pixels(height),
    title: title.trim(),
  });
  // A table cannot take any size, and is scaled to fit instead.
  const box = svg.viewBox.baseVal;
  svg.setAttribute("width", `${width}mm`);
  svg.setAttribute("height", `${height ?? rounded((width * box.height) / box.width)}mm`);
  return svg;
}
