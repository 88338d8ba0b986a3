import { fetchAsset } from "../engine/assets";
import { type CallOptions, engine } from "../engine/client";
import { stemOf } from "../panels/download";
import type { DisclosureValues, Subject } from "../protocol";

/** The report on `subject`, as one HTML file. */
export async function saveReport(
  subject: Subject,
  names: readonly string[],
  disclosure: DisclosureValues,
  options: Omit<CallOptions, "onPartial"> = {},
): Promise<File> {
  const read = async (path: string) => (await fetchAsset(path, options.signal)).text();
  const [script, style] = await Promise.all([read("report.js"), read("report.css")]);
  const content = await engine.call(
    "sharing.report",
    { ...subject, disclosure, names, script, style },
    options,
  );
  return new File([content], `${stemOf(subject.data.file)}-report.html`, { type: "text/html" });
}
