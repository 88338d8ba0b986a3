// A figure on a page of a chosen size, under a title.
import { select } from "d3";
import type { PageSize } from "../view";
import { wrapped } from "./labels";
import { rounded } from "./marks";

export interface PageLayout {
  /** In millimetres, of the whole figure with its title and legend. What is left open follows its contents. */
  width?: number;
  height?: number;
  /** The size of its labels, in points. It counts only with a `width`. */
  textSize: number;
  title: string;
}

export const MARGIN = 12;
const LABEL_PIXELS = 11;
const [TITLE_PIXELS, TITLE_LINE] = [15, 20];
const LEAST_PLOT = 120;

/** `toSvg` is a view's. It may be called twice, since only a first drawing shows how tall the legend is. */
export function layOutPage(toSvg: (size: PageSize) => SVGSVGElement, layout: PageLayout): SVGSVGElement {
  const { width, height, textSize, title } = layout;
  const pixelsAMillimetre = ((72 / 25.4) * LABEL_PIXELS) / textSize;
  const draw = (size: PageSize) => withTitle(toSvg(size), title.trim());
  if (!width) return draw({});
  const size = {
    width: width * pixelsAMillimetre - 2 * MARGIN,
    height: height && height * pixelsAMillimetre,
  };
  let svg = draw(size);
  if (size.height) {
    const excess = svg.viewBox.baseVal.height - size.height;
    svg = draw({ ...size, height: Math.max(LEAST_PLOT, size.height - excess) });
  }
  // A table cannot take any size, and is scaled to fit instead.
  const box = svg.viewBox.baseVal;
  svg.setAttribute("width", `${width}mm`);
  svg.setAttribute("height", `${height ?? rounded((width * box.height) / box.width)}mm`);
  return svg;
}

function withTitle(svg: SVGSVGElement, title: string): SVGSVGElement {
  if (!title) return svg;
  const { width, height } = svg.viewBox.baseVal;
  const lines = wrapped(title, ((width - 2 * MARGIN) * LABEL_PIXELS) / TITLE_PIXELS / 1.08, 4);
  const room = lines.length * TITLE_LINE + 4;
  const root = select(svg)
    .attr("viewBox", `0 ${-room} ${width} ${height + room}`)
    .attr("height", height + room);
  root
    .selectChild("rect")
    .attr("y", -room)
    .attr("height", height + room);
  root.insert("title", ":first-child").text(title);
  for (const [index, line] of lines.entries()) {
    const text = root
      .append("text")
      .attr("x", MARGIN)
      .attr("y", MARGIN + 12 - room + index * TITLE_LINE);
    text.attr("font-size", TITLE_PIXELS).attr("font-weight", 600).text(line);
  }
  return svg;
}
