// Downloads and copies: files from the engine, and names on the clipboard.

import { engine } from "../../../engine/client";
import type { DisclosureValues, Format } from "../../../protocol";
import { displayOnShow, saveReport } from "../../../report/save";
import { asFile, download } from "../../../sources/files";
import { PASTED } from "../../../state/opening";
import { pointsOf } from "../../../state/selection";
import { snapshotOf } from "../../../state/storage/snapshot";
import { runTask } from "../../../state/tasks";
import { session } from "../../../state/workbench";
import { subjectOf, type Workspace } from "../../../state/workspace";
import { counted } from "../../../views/numbers";

const wanted = async () => (await session.finished()) as Workspace;

/** Only a file `with_confidence` waits for the verdict. */
export function saveData(format: Format, with_confidence = false): void {
  runTask("Writing the file", async (options) => {
    const now = await wanted();
    const { names, pictures } = now;
    const spares = snapshotOf(now).spare_names;
    const display = { ...now.display, spare_names: spares.length ? spares : undefined };
    const has_file = !(now.source.sample || now.source.table || now.data.file.name === PASTED);
    const request = { ...subjectOf(now), names, pictures, display, format, has_file, with_confidence };
    download(await asFile(await engine.call("exports.file", request, options)));
  });
}

/** Without `chosen`, it holds the clustered columns and those that the user chose to see. */
export function saveWholeReport(chosen?: DisclosureValues): void {
  runTask("Writing the report", async (options) => {
    const now = await wanted();
    const request = { ...subjectOf(now), display: displayOnShow(now) };
    const contents = await engine.call("sharing.contents", request, options);
    const [{ label }, disclosure] = [contents, chosen ?? contents.disclosure];
    download(await saveReport(now, disclosure, options));
    const others = disclosure.columns.map((name) => `“${name}”`);
    const named = label && (disclosure.row_names ? `the rows’ names` : `row numbers in place of “${label}”`);
    const parts = ["the clustered columns", ...others, ...(named ? [named] : [])];
    const more = !chosen && contents.optional.length > others.length;
    const hint = more ? " To add other columns, use Download, “Choose what it holds”." : "";
    return `The report holds only ${new Intl.ListFormat("en").format(parts)}.${hint}`;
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
