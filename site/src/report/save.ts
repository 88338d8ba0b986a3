import { fetchAsset } from "../engine/assets";
import { type CallOptions, engine } from "../engine/client";
import type { DisclosureValues } from "../protocol";
import { stemOf } from "../sources/files";
import { session } from "../state/workbench";
import { subjectOf, type Workspace } from "../state/workspace";

/** In pixels. A report draws no picture larger than this, and a photograph can be megabytes. */
const THUMBNAIL = 256;
const SMALL_BYTES = 20_000;

/** With the figure that is on show, even if Covey chose it. */
export const displayOnShow = ({ display }: Workspace) => ({
  ...display,
  figure: display.figure ?? session.shown.peek()?.drawing.kind,
});

/** The report on `workspace`, as one HTML file. */
export async function saveReport(
  workspace: Workspace,
  disclosure: DisclosureValues,
  options: Omit<CallOptions, "onPartial"> = {},
): Promise<File> {
  const [{ names, data }, display] = [workspace, displayOnShow(workspace)];
  const read = async (path: string) => (await fetchAsset(path, options.signal)).text();
  const [script, style] = await Promise.all([read("report.js"), read("report.css")]);
  const pictures = [];
  for (const file of disclosure.row_names ? workspace.pictures : []) pictures.push(await thumbnail(file));
  const request = { ...subjectOf(workspace), disclosure, names, display, pictures, script, style };
  const content = await engine.call("sharing.report", request, options);
  return new File([content], `${stemOf(data.file)}-report.html`, { type: "text/html" });
}

/** Drawing it again also drops what a camera wrote in it, such as the place. */
async function thumbnail(file: File): Promise<File> {
  const isPhoto = /\.jpe?g$/i.test(file.name);
  // A drawing in SVG is no bitmap, and stays as it is.
  const bitmap = (isPhoto || file.size > SMALL_BYTES) && (await createImageBitmap(file).catch(() => null));
  if (!bitmap) return file;
  const scale = Math.min(1, THUMBNAIL / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(Math.ceil(scale * bitmap.width), Math.ceil(scale * bitmap.height));
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return new File([await canvas.convertToBlob({ type: isPhoto ? "image/jpeg" : "image/webp" })], file.name);
}
