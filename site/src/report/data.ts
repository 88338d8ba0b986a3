// Reads what `covey/export/report.py` put in the page.
import type { Report, Texts } from "../protocol";

const ARRAYS = { Float64: Float64Array, Float32: Float32Array, Int32: Int32Array, Uint8: Uint8Array };

function revive(_: string, value: { typed?: keyof typeof ARRAYS; items: (number | null)[] } | null) {
  return value?.typed ? new ARRAYS[value.typed](value.items.map((item) => item ?? Number.NaN)) : value;
}

function asTexts(strings: string[]): Texts {
  const parts = strings.map((text) => new TextEncoder().encode(text));
  let end = 0;
  const ends = Int32Array.from(parts, ({ length }) => (end += length));
  return { utf8: Uint8Array.from(parts.flatMap((part) => [...part])), ends };
}

export function readReport(): Report {
  const report: Report = JSON.parse(document.getElementById("report")?.textContent ?? "", revive);
  report.analysis.names = report.row_names && asTexts(report.row_names);
  return report;
}
