// Reads what `covey/export/report.py` put in the page.
import type { Analysis, Evidence, Heatmap, Scatter, Texts } from "../protocol";

/** The figures' arrays are over the points that are drawn, which may be a sample. */
export interface Report {
  title: string;
  analysis: Analysis;
  clustered: number;
  cluster_count: number;
  names: string[];
  row_names: string[] | null;
  pictures: string[] | null;
  scatter: Scatter;
  heatmap: Heatmap | null;
  doubtful: Uint8Array | null;
  evidence: Evidence;
  methods: string;
  notes: string[];
}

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
