// Figures as files that need nothing else: no script and no network.
import { unpainted } from "./frame/paper";
import { blankCanvas } from "./frame/picture";
import { withResolution } from "./frame/png";
import { nextTask } from "./parts/hooks";

const PIXELS_AN_INCH = 96;
const XLINK = "http://www.w3.org/1999/xlink";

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

async function paintBitmap(svg: SVGSVGElement): Promise<void> {
  const bitmap = unpainted.get(svg);
  if (!bitmap) return;
  const context = blankCanvas(bitmap.ratio * bitmap.box.width, bitmap.ratio * bitmap.box.height);
  await bitmap.paint(context);
  await nextTask();
  svg.querySelector(".bitmap")?.setAttribute("href", await dataAddress(await encoded(context.canvas)));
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
  image.removeAttribute("href");
  image.setAttributeNS(XLINK, "xlink:href", address);
}

/** XML forbids these even when escaped, and a cell of a table can hold them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
const NOT_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

/** `svg` is from a figure's `toSvg`. Its bitmap and pictures are turned into data inside it. */
export async function svgFile(svg: SVGSVGElement): Promise<Blob> {
  await nextTask();
  await paintBitmap(svg);
  await Promise.all(Array.from(svg.querySelectorAll("image"), inlinePicture));
  svg.setAttributeNS("http://www.w3.org/2000/xmlns/", "xmlns:xlink", XLINK);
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
  const context = blankCanvas(ratio * width, ratio * height);
  context.fillStyle = "white";
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.drawImage(image, 0, 0, context.canvas.width, context.canvas.height);
  await nextTask();
  return withResolution(await encoded(context.canvas), ratio * PIXELS_AN_INCH);
}
