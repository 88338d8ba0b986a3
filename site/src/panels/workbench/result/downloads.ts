// Downloads and copies: files from the engine, figures from the page, names on the clipboard.

import { engine } from "../../../engine/client";
import type { Format } from "../../../protocol";
import { saveReport } from "../../../report/save";
import { asFile } from "../../../sources/pieces";
import { copyOf, PASTED } from "../../../state/opening";
import { pointsOf } from "../../../state/selection";
import { runTask } from "../../../state/tasks";
import { session, shownWorkspace, workspace } from "../../../state/workbench";
import { subjectOf, type Workspace } from "../../../state/workspace";
import { counted, formatCount } from "../../../views/numbers";
import { pngFile, svgFile } from "../../../views/save";
import { download, stemOf } from "../../download";

/** The figure on screen. */
export const figureRef: { current: { toSvg(): SVGSVGElement } | null } = { current: null };

/** What the user last asked for, even if it is still running; but if that failed, what they see. */
const wanted = () => (session.error.peek() ? shownWorkspace.peek() : workspace.peek()) as Workspace;

export function saveData(format: Format): void {
  const now = wanted();
  const { names, pictures, display } = now;
  const has_file = !(now.source.sample || now.source.table || now.data.file.name === PASTED);
  const request = { ...subjectOf(now), names, pictures, display, format, has_file };
  runTask("Writing the file", async (options) =>
    download(await asFile(await engine.call("exports.file", request, options))),
  );
}

export function saveWholeReport(): void {
  const now = wanted();
  runTask("Writing the report", async (options) => {
    const request = { ...subjectOf(now), display: now.display };
    const { disclosure, label } = await engine.call("sharing.contents", request, options);
    download(await saveReport(subjectOf(now), now.names, disclosure, options));
    const others = disclosure.columns.map((name) => `“${name}”`);
    const named = label && (disclosure.row_names ? `the rows’ names` : `row numbers in place of “${label}”`);
    const parts = ["the clustered columns", ...others, ...(named ? [named] : [])];
    return `The report holds only ${new Intl.ListFormat("en").format(parts)}.`;
  });
}

export function saveFigure(suffix: "svg" | "png"): void {
  const [shown, view] = [session.shown.peek(), figureRef.current];
  if (!shown || !view) return;
  const name = `${stemOf(shown.subject.data.file)}-${shown.drawing.kind}.${suffix}`;
  runTask("Drawing the figure", async () => {
    const picture = await { svg: svgFile, png: pngFile }[suffix](view.toSvg());
    download(new File([picture], name, { type: picture.type }));
  });
}

export function copyNames(flags: Uint8Array): void {
  const subject = session.shown.peek()?.subject;
  if (!subject) return;
  const points = pointsOf(flags);
  runTask("Copying the names", async (options) => {
    const names = engine.call("exports.names", { ...subject, points }, options);
    const text = names.then((lines) => new Blob([lines], { type: "text/plain" }));
    try {
      // A promise, because Safari allows the write only during the click itself.
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
      return `Copied ${counted(points.length, "name")}.`;
    } catch {
      download(new File([await text], "names.txt"));
      return "This browser would not let Covey use the clipboard, so the names are in your downloads.";
    }
  });
}

export function assignRows([given]: File[]): void {
  const now = wanted();
  runTask("Assigning the new rows", async (options) => {
    const format = /\.(xlsx?|ods)$/i.test(given.name) ? "xlsx" : "csv";
    const request = { ...subjectOf(now), names: now.names, file: await copyOf(given), format } as const;
    const { download: table, sizes, left_out, notes } = await engine.call("exports.assign", request, options);
    download(await asFile(table));
    const assigned = counted(
      sizes.reduce((sum, size) => sum + size, 0),
      "row",
    );
    const rest = left_out ? `, and ${formatCount(left_out)} left out` : "";
    return [`${assigned} assigned${rest}: see “${table.name}” in your downloads.`, ...notes].join(" ");
  });
}
