// Figures as files that need nothing else: no style sheet, no script and no network.
import { create, select } from "d3";
import { blankCanvas, nextTask, type Sheet, setType } from "./parts/frame";
import { drawLegend, type Key } from "./parts/legend";
import { place } from "./parts/marks";
import { MARGIN } from "./parts/page";
import { withResolution } from "./parts/png";

/** The theme's variables, as they print. */
const PAPER: Record<string, string> = {
  paper: "#ffffff",
  panel: "#f4f4f2",
  field: "#ffffff",
  ink: "#1b1d21",
  muted: "#50555d",
  rule: "#d9d9d6",
  edge: "#85888f",
  accent: "#1c5d99",
  "on-accent": "#ffffff",
  wash: "#e6eef6",
  danger: "#a32c20",
};
const PIXELS_AN_INCH = 96;
/** Painting that `svgFile` has yet to do. */
const unpainted = new WeakMap<SVGSVGElement, Iterator<void>>();

interface Page {
  width: number;
  height: number;
  description: string;
  keys?: Key[];
}

/** Calls `draw` on a white sheet of this size, and puts the legend under it. This is a view's `toSvg`. */
export function onPaper({ width, height, description, keys = [] }: Page, draw: (sheet: Sheet) => void) {
  const svg = create("svg").attr("role", "img").call(setType).attr("color", PAPER.ink);
  svg.append("desc").text(description);
  const background = svg.append("rect").attr("fill", PAPER.paper);
  const body = svg.append("g").attr("transform", `translate(${MARGIN},${MARGIN})`);
  const canvas: Sheet["canvas"] = (box, ratio) => {
    const holder = body.insert("foreignObject", ":first-child").call(place, box);
    const element = holder.append("xhtml:canvas").style("width", "100%").node() as HTMLCanvasElement;
    return blankCanvas(element, box, ratio);
  };
  const root = svg.node() as SVGSVGElement;
  draw({ svg: body, width, height, onPaper: true, canvas, inSteps: (steps) => unpainted.set(root, steps) });
  const legend = body.append("g").attr("transform", `translate(8,${height + 8})`);
  const legendHeight = drawLegend(legend.attr("class", "legend"), keys, width - 16, 0.4 * height);
  const whole = {
    left: 0,
    top: 0,
    width: Math.ceil(width + 2 * MARGIN),
    height: Math.ceil(height + (legendHeight && legendHeight + 8) + 2 * MARGIN),
  };
  background.call(place, whole);
  svg.attr("width", whole.width).attr("height", whole.height);
  svg.attr("viewBox", `0 0 ${whole.width} ${whole.height}`);

  for (const name of ["fill", "stroke"]) {
    for (const element of [root, ...root.querySelectorAll(`[${name}^="var(--"]`)]) {
      const variable = element.getAttribute(name)?.slice("var(--".length, -1);
      if (variable) element.setAttribute(name, PAPER[variable] ?? PAPER.ink);
    }
  }
  return root;
}

export function dataAddress(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

function encoded(canvas: HTMLCanvasElement): Promise<Blob> {
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) =>
      blob ? resolve(blob) : reject(new Error("This figure is too large for a PNG. Save it as SVG.")),
    ),
  );
}

async function inlineCanvas(canvas: HTMLCanvasElement): Promise<void> {
  const holder = canvas.parentElement as Element;
  const image = create("svg:image").attr("preserveAspectRatio", "none");
  for (const { name, value } of holder.attributes) image.attr(name, value);
  holder.replaceWith(image.attr("href", await dataAddress(await encoded(canvas))).node() as Element);
}

async function inlinePicture(image: Element): Promise<void> {
  let address = image.getAttribute("href");
  if (!address) return;
  if (!address.startsWith("data:")) {
    // A host may let a page show its pictures but not read them. Those stay as links.
    const response = await fetch(address, { credentials: "omit", referrerPolicy: "no-referrer" }).catch(
      () => null,
    );
    if (response?.ok) address = await dataAddress(await response.blob());
  }
  // Drawing programs know only the older spelling of the attribute.
  select(image).attr("href", null).attr("xlink:href", address);
}

/** XML forbids these even when escaped, and a cell of a table can hold them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
const NOT_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

/** `svg` is from a view's `toSvg`. Its canvases and pictures are turned into data inside it. */
export async function svgFile(svg: SVGSVGElement): Promise<Blob> {
  do await nextTask();
  while (unpainted.get(svg)?.next().done === false);
  await Promise.all(Array.from(svg.querySelectorAll("canvas"), inlineCanvas));
  await Promise.all(Array.from(svg.querySelectorAll("image"), inlinePicture));
  svg.setAttributeNS("http://www.w3.org/2000/xmlns/", "xmlns:xlink", "http://www.w3.org/1999/xlink");
  const text = new XMLSerializer().serializeToString(svg).replace(NOT_XML, "\ufffd");
  return new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', text], { type: "image/svg+xml" });
}

/** At so many dots an inch of the figure's own size, or at the most that every browser's canvas can hold. */
export async function pngFile(svg: SVGSVGElement, dpi: number): Promise<Blob> {
  const [width, height] = [svg.width.baseVal.value, svg.height.baseVal.value];
  const most = Math.min(16_000 / Math.max(width, height), Math.sqrt(16e6 / (width * height)));
  const ratio = Math.min(dpi / PIXELS_AN_INCH, most);
  const image = new Image();
  image.src = await dataAddress(await svgFile(svg));
  await image.decode();
  const context = blankCanvas(document.createElement("canvas"), { left: 0, top: 0, width, height }, ratio);
  context.fillStyle = PAPER.paper;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.drawImage(image, 0, 0, context.canvas.width, context.canvas.height);
  await nextTask();
  return withResolution(await encoded(context.canvas), ratio * PIXELS_AN_INCH);
}
